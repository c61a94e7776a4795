package io.arrowflux.aggregate;

import static io.arrowflux.Aggregate.count;
import static io.arrowflux.Aggregate.first;
import static io.arrowflux.Aggregate.max;
import static io.arrowflux.Aggregate.mean;
import static io.arrowflux.Aggregate.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.LookupTable;
import io.arrowflux.Window;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.Expr;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.RandomTypes;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class AggregationTest {
  private static final Schema TICKS =
      Schema.of(Field.nullable("at", new DataType.Timestamp(TimeUnit.SECOND, "")));
  private static final Window MINUTES = Window.tumbling("at", Duration.ofMinutes(1));

  @Test
  void aLateRowFailsTheStreamAfterTheClosedWindows() {
    StepVerifier.create(counts(Flux.just(ticks(1, 2, 61, 125, 119, 126)), MINUTES))
        .expectNext(2L, 1L)
        .verifyErrorSatisfies(
            error ->
                assertThat(error)
                    .hasMessageContainingAll("row 4 comes too late", "00:01:59", "withLateness"));
  }

  @Test
  void aFailedStreamEmitsNoOpenWindow() {
    var broken = new IllegalStateException();

    StepVerifier.create(counts(Flux.just(ticks(1, 61)).concatWith(Mono.error(broken)), MINUTES))
        .expectNext(1L)
        .verifyErrorMatches(broken::equals);
  }

  @Test
  void aQuietFeedsWindowsCloseAsTheClockReachesTheirEnds() {
    StepVerifier.withVirtualTime(
            () ->
                counts(
                    Flux.just(ticks(50, 55, 62)).concatWith(Flux.never()),
                    MINUTES
                        .withLateness(Duration.ofSeconds(10))
                        .withIdleTimeout(Duration.ofSeconds(2))))
        .expectSubscription()
        .expectNoEvent(Duration.ofSeconds(8))
        .expectNext(2L)
        .expectNoEvent(Duration.ofSeconds(60))
        .expectNext(1L)
        .thenCancel()
        .verify(Streams.PATIENCE);
  }

  @Test
  void aSlowSubscriberIsNoSilence() {
    StepVerifier.withVirtualTime(
            () ->
                counts(
                    Flux.just(ticks(1, 61), ticks(62)),
                    MINUTES.withIdleTimeout(Duration.ofSeconds(1))),
            1)
        .expectNext(1L)
        .thenAwait(Duration.ofHours(1))
        .thenRequest(1)
        .expectNext(2L)
        .verifyComplete();
  }

  @Test
  void aMillionKeysPassAndTheLimitIsNamed() {
    ArrowStream million =
        ArrowStream.of(
            Streams.NUMBERS, Flux.range(0, 1_000).map(i -> Streams.numbers(i * 1_000L, 1_000)));

    List<RecordBatch> all =
        Streams.all(
            million
                .groupBy("n")
                .withMaxStateBytes(300 << 20)
                .aggregate(count())
                .groupBy()
                .aggregate(count(), sum("n"), max("count"))
                .batches());

    assertThat(Plain.rows(all)).containsExactly(List.of(1_000_000L, 499_999_500_000L, 1L));
    StepVerifier.create(
            million.groupBy("n").withMaxStateBytes(1 << 20).aggregate(count()).batches())
        .verifyErrorSatisfies(
            error -> assertThat(error).hasMessageContainingAll("limit exceeded", "maxStateBytes"));
  }

  @Test
  void aSumThatOverflowsNamesItsRowAndAMeanDoesNot() {
    ArrowStream huge =
        ArrowStream.of(
            Streams.NUMBERS,
            Flux.just(Streams.numbers(0, 2), Streams.numbers(Long.MAX_VALUE - 9, 2)));

    StepVerifier.create(huge.groupBy().aggregate(sum("n")).batches())
        .verifyErrorSatisfies(
            error -> assertThat(error).hasMessageContaining("in row 3, sum(n) overflows int64"));
    assertThat(Plain.rows(Streams.all(huge.groupBy().aggregate(mean("n")).batches())))
        .containsExactly(List.of(0x1p62));
  }

  @Test
  void everyTypeCanBeAKeyAndAFirstValue() {
    for (DataType type : RandomTypes.everyKind()) {
      Sample sample = Sample.of(1, Schema.of(Field.nullable("c", type)), 9, 0, 20);
      List<RecordBatch> groups =
          Streams.all(sample.stream().groupBy("c").aggregate(count(), first("c")).batches());

      assertThat(Plain.rows(groups))
          .as("%s", type)
          .allSatisfy(row -> assertThat(row.get(2)).isEqualTo(row.get(0)));
      assertThat(Plain.rows(groups).stream().mapToLong(row -> (Long) row.get(1)).sum())
          .isEqualTo(29);
    }
  }

  @Test
  void aLargeBatchLeavesAThreadThatMustNotWait() {
    assertThat(threadsGivenWorkByALoop(Streams.numbers(0, 1))).isEmpty();
    assertThat(threadsGivenWorkByALoop(Streams.numbers(0, 100_000))).containsOnly("parallel");
  }

  private static List<String> threadsGivenWorkByALoop(RecordBatch batch) {
    List<String> threads = new CopyOnWriteArrayList<>();
    Supplier<String> thisThread = () -> Thread.currentThread().getName().replaceAll("-.*", "");
    Scheduler loop = Schedulers.newSingle("loop");
    Schedulers.onScheduleHook(
        "threads",
        task ->
            !thisThread.get().equals("loop")
                ? task
                : () -> {
                  threads.add(thisThread.get());
                  task.run();
                });
    try {
      Streams.all(
          ArrowStream.of(Streams.NUMBERS, Flux.just(batch))
              .filter(Expr.col("n").cast(DataType.UTF8).like("%0"))
              .batches()
              .subscribeOn(loop));
      return threads;
    } finally {
      Schedulers.resetOnScheduleHook("threads");
      loop.dispose();
    }
  }

  @Test
  void aTableIsReplacedWhileTheStreamRuns() {
    LookupTable table = LookupTable.of(named("old", 0, 2), "n");
    ArrowStream joined =
        ArrowStream.of(Streams.NUMBERS, Flux.just(Streams.numbers(1, 2)).repeat(2)).leftJoin(table);

    StepVerifier.create(joined.batches().map(batch -> batch.column("name").asList()), 1)
        .expectNext(Arrays.asList("old", null))
        .then(() -> table.replace(streamOf(named("new", 2, 1))).block())
        .thenRequest(1)
        .expectNext(Arrays.asList(null, "new"))
        .then(
            () ->
                assertThatThrownBy(
                        () ->
                            table
                                .replace(
                                    streamOf(
                                        RecordBatch.concat(
                                            List.of(named("a", 1, 1), named("b", 1, 1)))))
                                .block())
                    .hasMessageContaining("rows 0 and 1 of the table have the same key [1]"))
        .thenRequest(1)
        .expectNext(Arrays.asList(null, "new"))
        .verifyComplete();
  }

  @Test
  void repeatedKeysAreExpandedInParts() {
    RecordBatch zeros = RecordBatch.of(Streams.NUMBERS, Column.ofLongs(new long[50_000]));
    LookupTable table = LookupTable.withRepeatedKeys(zeros.withColumn("name", Expr.lit("x")), "n");

    assertThat(Streams.all(streamOf(zeros).innerJoin(table).batches().take(3)))
        .allMatch(part -> part.rowCount() == 65_536)
        .hasSize(3);
    assertThatThrownBy(() -> streamOf(named("own", 0, 1)).innerJoin(table))
        .hasMessageContaining("both the stream and the table have a column \"name\"");
  }

  private static RecordBatch named(String name, int first, int count) {
    return Streams.numbers(first, count).withColumn("name", Expr.lit(name));
  }

  private static ArrowStream streamOf(RecordBatch batch) {
    return ArrowStream.of(batch.schema(), Flux.just(batch));
  }

  private static RecordBatch ticks(long... seconds) {
    return RecordBatch.of(
        TICKS,
        ColumnBuilder.of(TICKS.field(0).type()).appendLongs(seconds, 0, seconds.length).build());
  }

  private static Flux<Object> counts(Flux<RecordBatch> ticks, Window window) {
    return ArrowStream.of(TICKS, ticks)
        .groupBy()
        .window(window)
        .aggregate(count())
        .batches()
        .concatMapDelayError(batch -> Flux.fromIterable(batch.column("count").asList()), 0);
  }
}
