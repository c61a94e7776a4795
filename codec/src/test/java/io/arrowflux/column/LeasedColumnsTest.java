package io.arrowflux.column;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Lease;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import io.arrowflux.testing.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Columns in memory that is overwritten when its lease ends. */
class LeasedColumnsTest {
  private Lease lease = new Lease();
  private final List<byte[]> arrays = new ArrayList<>();

  @Seeded
  void aCopyOutlivesTheLease(long seed) {
    Sample sample = Sample.of(seed);
    List<RecordBatch> copies =
        sample.batches().stream().map(batch -> Moved.to(this::leased, batch).copy()).toList();
    reuse();

    assertThat(copies).isEqualTo(sample.batches());
    assertThat(Plain.rows(copies)).isEqualTo(sample.rows());
  }

  @Test
  void columnsAndSlicesThrowAfterTheLease() {
    for (Column original :
        List.of(
            Column.of(DataType.INT16, 1, 2),
            Column.of(DataType.FLOAT64, 1.0, 2.0),
            Column.of(DataType.BOOL, true, false),
            Column.of(DataType.UTF8, "a", "b"),
            Column.of(DataType.UTF8_VIEW, "a", "b"),
            Column.of(DataType.listOf(DataType.INT32), List.of(1), List.of(2)),
            Column.of(DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "a", "b"))) {
      Column column = Moved.to(this::leased, original);
      Column slice = column.slice(1, 1);
      assertThat(column).isEqualTo(original);
      reuse();

      assertThatIllegalStateException()
          .isThrownBy(() -> column.get(0))
          .withMessageContaining("copy()");
      assertThatIllegalStateException().isThrownBy(() -> slice.get(0));
      assertThatIllegalStateException().isThrownBy(() -> Streams.batchOf(column).copy());
      assertThatIllegalStateException().isThrownBy(() -> Streams.encode(Streams.batchOf(column)));
    }
  }

  @Test
  void aThreadThatRacesWithTheEndNeverReadsTheNextRows() throws InterruptedException {
    for (int round = 0; round < 100; round++) {
      Column column = Moved.to(this::leased, Column.of(DataType.INT64, 7L));
      var reading = new CountDownLatch(1);
      var reader =
          CompletableFuture.runAsync(
              () -> {
                reading.countDown();
                while (column.getLong(0) == 7) {}
              });
      reading.await();
      reuse();

      assertThat(reader)
          .failsWithin(Streams.PATIENCE)
          .withThrowableThat()
          .withCauseInstanceOf(IllegalStateException.class);
    }
  }

  private Bytes leased(byte[] array) {
    arrays.add(array);
    return Bytes.leased(array, 0, array.length, lease);
  }

  private void reuse() {
    lease.end();
    arrays.forEach(array -> Arrays.fill(array, (byte) 1));
    arrays.clear();
    lease = new Lease();
  }
}
