package io.arrowflux;

import static io.arrowflux.testing.Faults.assertMismatch;
import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArrowMessagesTest {
  private static final RecordBatch BATCH = numbers(0, 3);
  private static final byte[] BARE = ArrowMessages.encodeBatch(BATCH);
  private static final byte[] END = {-1, -1, -1, -1, 0, 0, 0, 0};

  @Test
  void aStreamIsASchemaABareBatchAndTheEndMarker() {
    assertThat(Streams.unpromised(ArrowMessages.encodeStream(BATCH)))
        .isEqualTo(Streams.concat(ArrowMessages.encodeSchema(NUMBERS), BARE, END));
  }

  @Test
  void decodingStartsAtThePositionAndLeavesIt() {
    ByteBuffer bytes =
        ByteBuffer.wrap(Streams.concat(new byte[3], ArrowMessages.encodeStream(BATCH))).position(3);

    assertThat(ArrowMessages.decodeStream(bytes)).containsExactly(BATCH);
    assertThat(ArrowMessages.decodeSchema(bytes)).isEqualTo(NUMBERS);
    assertThat(bytes.position()).isEqualTo(3);
  }

  @Test
  void theBufferMayBeReusedAfterwards() {
    byte[] bytes = BARE.clone();
    RecordBatch decoded = ArrowMessages.decodeBatch(NUMBERS, ByteBuffer.wrap(bytes));
    Arrays.fill(bytes, (byte) 1);

    assertThat(decoded).isEqualTo(BATCH);
  }

  @Test
  void aBareBatchMayEndWithTheMarkerButMustBeOne() {
    assertThat(ArrowMessages.decodeBatch(NUMBERS, ByteBuffer.wrap(Streams.concat(BARE, END))))
        .isEqualTo(BATCH);
    assertMismatch(
        () -> ArrowMessages.decodeBatch(NUMBERS, ByteBuffer.wrap(Streams.concat(BARE, BARE))),
        "found 2");
  }

  @Test
  void whatHoldsNoBatchOrSchemaIsTheTypedError() {
    for (byte[] bytes : List.of(new byte[0], END, Arrays.copyOf(BARE, 20))) {
      assertThatExceptionOfType(ArrowException.class)
          .isThrownBy(() -> ArrowMessages.decodeBatch(NUMBERS, ByteBuffer.wrap(bytes)));
      assertThatExceptionOfType(ArrowException.class)
          .isThrownBy(() -> ArrowMessages.decodeSchema(ByteBuffer.wrap(bytes)));
      assertThatExceptionOfType(ArrowException.class)
          .isThrownBy(() -> ArrowMessages.decodeStream(ByteBuffer.wrap(bytes)));
    }
  }

  @Test
  void aBareBatchThatDoesNotFitItsSchemaIsRefused() {
    Schema text = Schema.of(Field.required("n", DataType.UTF8));

    assertThatExceptionOfType(ArrowException.class)
        .isThrownBy(() -> ArrowMessages.decodeBatch(text, ByteBuffer.wrap(BARE)));
  }

  @Test
  void decodeOptionsApply() {
    ByteBuffer twice =
        ByteBuffer.wrap(Streams.concat(Streams.encode(BATCH), Streams.encode(BATCH)));

    assertThat(ArrowMessages.decodeStream(twice)).hasSize(2);
    assertThat(
            ArrowMessages.decodeStream(twice, DecodeOptions.defaults().withStopAtEndMarker(true)))
        .hasSize(1);
    assertThat(
            ArrowMessages.decodeBatch(
                NUMBERS, ByteBuffer.wrap(BARE), DecodeOptions.defaults().withColumns(0, 0)))
        .isEqualTo(BATCH.select(0, 0));
  }
}
