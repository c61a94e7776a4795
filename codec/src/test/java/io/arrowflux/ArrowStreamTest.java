package io.arrowflux;

import static io.arrowflux.testing.Faults.assertMismatch;
import static io.arrowflux.testing.Streams.NUMBERS;
import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class ArrowStreamTest {
  private static final Field EVEN = Field.required("even", DataType.BOOL);

  private final TestPublisher<RecordBatch> source = TestPublisher.create();
  private final ArrowStream live = ArrowStream.of(NUMBERS, source);

  @Test
  void operatorsKnowTheirSchemaBeforeAnyBatch() {
    assertThat(
            live.withColumn(EVEN, ArrowStreamTest::even)
                .select("even")
                .rebatch(5)
                .slice(0, 1)
                .schema())
        .isEqualTo(Schema.of(EVEN));
    assertMismatch(() -> live.select("odd"), "[n]");
    assertMismatch(
        () -> live.concatWith(live.withColumn(EVEN, ArrowStreamTest::even)), "[n, even]");
    source.assertWasNotSubscribed();
  }

  @Test
  void withColumnComputesForEachBatch() {
    ArrowStream stream =
        ArrowStream.of(NUMBERS, Flux.just(numbers(0, 1), numbers(1, 1)))
            .withColumn(EVEN, ArrowStreamTest::even);

    assertThat(Plain.rows(all(stream.batches())))
        .containsExactly(List.of(0L, true), List.of(1L, false));
  }

  @Test
  void filterDropsEmptyBatchesWithoutLosingDemand() {
    StepVerifier.create(live.filter((batch, row) -> batch.column(0).getLong(row) > 3).batches(), 1)
        .then(() -> source.next(numbers(0, 3), numbers(3, 3)).assertMaxRequested(0))
        .expectNext(numbers(4, 2))
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void sliceCancelsTheSourceAtItsLastRow() {
    StepVerifier.create(live.slice(4, 2).batches(), 1)
        .then(() -> source.next(numbers(0, 3), numbers(3, 3)))
        .expectNext(numbers(4, 2))
        .expectComplete()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void sliceCountsAfreshForEachSubscription() {
    ArrowStream tail = ArrowStream.of(NUMBERS, Flux.just(numbers(0, 3))).slice(1, Long.MAX_VALUE);

    assertThat(all(tail.batches().repeat(1))).containsExactly(numbers(1, 2), numbers(1, 2));
  }

  @Test
  void selectRefusesABatchOfAnotherSchema() {
    ArrowStream wrong = ArrowStream.of(Schema.of(EVEN), Flux.just(numbers(0, 1)));

    assertMismatch(() -> all(wrong.select("even").batches()), "even: bool", "n: int64");
  }

  private static Column even(RecordBatch batch) {
    return Column.of(
        DataType.BOOL,
        IntStream.range(0, batch.rowCount())
            .mapToObj(row -> batch.column(0).getLong(row) % 2 == 0)
            .toArray());
  }
}
