package io.arrowflux;

import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.all;
import static io.arrowflux.testing.Streams.batchOf;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.arrowflux.column.Column;
import io.arrowflux.column.ForgedColumns;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.test.scheduler.VirtualTimeScheduler;

class RebatchTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final RebatchOptions TEN_OR_A_SECOND =
      RebatchOptions.ofRows(10).withMaxWait(SECOND);

  private final TestPublisher<RecordBatch> source = TestPublisher.create();

  @Test
  void splitsAndJoinsByRows() {
    assertThat(rebatch(RebatchOptions.ofRows(4), numbers(0, 1), numbers(1, 0), numbers(1, 9)))
        .containsExactly(numbers(0, 4), numbers(4, 4), numbers(8, 2));
  }

  @Test
  void endsAtTheFirstLimitReached() {
    assertThat(sizes(RebatchOptions.ofBytes(39).withMaxRows(5), numbers(0, 3), numbers(3, 7)))
        .containsExactly(4, 4, 2);
    assertThat(sizes(RebatchOptions.ofRows(3).withMaxBytes(39), numbers(0, 7)))
        .containsExactly(3, 3, 1);
  }

  @Test
  void aRowLargerThanTheLimitGoesAlone() {
    assertThat(
            sizes(
                RebatchOptions.ofBytes(20),
                batchOf(Column.of(DataType.UTF8, "a", "b", "c".repeat(99), "d"))))
        .containsExactly(2, 1, 1);
  }

  @Test
  void theBitmapThatJoiningAddsCountsTowardsTheBytes() {
    RecordBatch full = batchOf(Column.of(DataType.INT8, Collections.nCopies(790, 1).toArray()));
    RecordBatch gappy = batchOf(Column.of(DataType.INT8, null, 2));
    List<RecordBatch> made = rebatch(RebatchOptions.ofBytes(800), full, gappy);

    assertThat(made).allMatch(batch -> batch.byteSize() <= 800);
    assertThat(Plain.rows(made)).isEqualTo(Plain.rows(List.of(full, gappy)));
  }

  @Test
  void aQuietFeedFlowsAfterTheLongestWaitFromItsFirstRow() {
    // The default scheduler would save up the idle hour, and spend it on the first timer.
    StepVerifier.withVirtualTime(
            () -> live(TEN_OR_A_SECOND), VirtualTimeScheduler::create, Long.MAX_VALUE)
        .expectSubscription()
        .expectNoEvent(Duration.ofHours(1))
        .then(() -> source.next(numbers(0, 1)))
        .expectNoEvent(Duration.ofMillis(600))
        .then(() -> source.next(numbers(1, 1)))
        .expectNoEvent(Duration.ofMillis(400))
        .expectNext(numbers(0, 2))
        .thenCancel()
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void aSourceThatBlocksWhileQuietDoesNotHoldUpTheTimer() {
    BlockingQueue<RecordBatch> feed = new LinkedBlockingQueue<>(List.of(numbers(0, 1)));

    RecordBatch first =
        Mono.fromCallable(feed::take)
            .onErrorComplete(InterruptedException.class)
            .repeat()
            .subscribeOn(Schedulers.boundedElastic())
            .transform(ArrowFlux.rebatch(TEN_OR_A_SECOND.withMaxWait(Duration.ofMillis(10))))
            .blockFirst(PATIENCE);

    assertThat(first).isEqualTo(numbers(0, 1));
  }

  @Test
  void aFullBatchsTimerDoesNotEndTheNextOne() {
    StepVerifier.withVirtualTime(() -> live(TEN_OR_A_SECOND))
        .then(() -> source.next(numbers(0, 9)))
        .thenAwait(Duration.ofMillis(900))
        .then(() -> source.next(numbers(9, 2)))
        .expectNext(numbers(0, 10))
        .expectNoEvent(SECOND)
        .expectNext(numbers(10, 1))
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void aSlowConsumerSlowsTheSourceAndNothingOverflows() {
    var made = new AtomicInteger();
    Supplier<Flux<RecordBatch>> feed =
        () ->
            Flux.range(0, 100)
                .concatMap(
                    n ->
                        Mono.delay(Duration.ofMillis(700))
                            .map(tick -> numbers(made.getAndIncrement(), 1)),
                    0)
                .transform(ArrowFlux.rebatch(TEN_OR_A_SECOND));

    StepVerifier.withVirtualTime(feed, 1)
        .thenAwait(Duration.ofHours(1))
        .expectNext(numbers(0, 2))
        .then(() -> assertThat(made).hasValueLessThan(5))
        .thenRequest(Long.MAX_VALUE)
        .thenAwait(Duration.ofHours(1))
        .recordWith(ArrayList::new)
        .thenConsumeWhile(batch -> true)
        .consumeRecordedWith(
            rest -> assertThat(RecordBatch.concat(List.copyOf(rest))).isEqualTo(numbers(2, 98)))
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void rowsGatheredBeforeAnErrorComeBeforeIt() {
    StepVerifier.create(
            live(RebatchOptions.ofRows(10).withMaxWait(ChronoUnit.FOREVER.getDuration())), 1)
        .then(() -> source.next(numbers(0, 12)).error(new IOException("gone")))
        .expectNext(numbers(0, 10))
        .thenRequest(1)
        .expectNext(numbers(10, 2))
        .expectErrorMessage("gone")
        .verify(PATIENCE);
  }

  @Test
  void rowsGatheredBeforeAnotherSchemaComeBeforeTheError() {
    StepVerifier.create(live(RebatchOptions.ofRows(10)))
        .then(() -> source.next(numbers(0, 2), batchOf(Column.of(DataType.BOOL, true))))
        .expectNext(numbers(0, 2))
        .expectErrorSatisfies(
            error -> Faults.assertFault(error, ArrowException.Kind.MISMATCH, "bool"))
        .verify(PATIENCE);
    source.assertCancelled();
  }

  @Test
  void aBatchEndsEarlyWhereItsIndicesAreFull() {
    DataType type = DataType.dictionaryOf(DataType.INT8, DataType.INT32);
    RecordBatch[] batches =
        IntStream.range(0, 1_000)
            .mapToObj(n -> batchOf(Column.of(type, n)))
            .toArray(RecordBatch[]::new);
    List<RecordBatch> made = rebatch(RebatchOptions.ofRows(900), batches);

    assertThat(made)
        .map(RecordBatch::rowCount)
        .containsExactly(128, 128, 128, 128, 128, 128, 128, 104);
    assertThat(Plain.rows(made)).isEqualTo(Plain.rows(List.of(batches)));
  }

  @Test
  void aBatchEndsEarlyWhereItsOffsetsAreFull() {
    int billion = 1_000_000_000;
    RecordBatch huge =
        batchOf(
            ForgedColumns.of(
                DataType.listOf(DataType.NULL),
                List.of(1, billion),
                ForgedColumns.ints(0, billion)));

    assertThat(sizes(RebatchOptions.ofRows(10), huge, huge, huge, huge, huge))
        .containsExactly(2, 2, 1);
  }

  @Test
  void aBatchEndsEarlyWhereAnOrderWouldChange() {
    var ranks = new DataType.Dictionary(DataType.INT8, DataType.UTF8, true, 0);

    assertThat(
            sizes(
                RebatchOptions.ofRows(10),
                batchOf(Column.of(ranks, "a", "b")),
                batchOf(Column.of(ranks, "b", "a"))))
        .containsExactly(2, 2);
  }

  @Test
  void limitsMustBePositive() {
    assertThatIllegalArgumentException().isThrownBy(() -> RebatchOptions.ofRows(0));
    assertThatIllegalArgumentException().isThrownBy(() -> RebatchOptions.ofBytes(-1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TEN_OR_A_SECOND.withMaxWait(Duration.ZERO));
  }

  private Flux<RecordBatch> live(RebatchOptions options) {
    return source.flux().transform(ArrowFlux.rebatch(options));
  }

  private static List<RecordBatch> rebatch(RebatchOptions options, RecordBatch... batches) {
    return all(Flux.just(batches).transform(ArrowFlux.rebatch(options)));
  }

  private static List<Integer> sizes(RebatchOptions options, RecordBatch... batches) {
    return rebatch(options, batches).stream().map(RecordBatch::rowCount).toList();
  }
}
