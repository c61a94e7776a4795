package io.arrowflux.rows;

import static io.arrowflux.testing.Streams.PATIENCE;
import static io.arrowflux.testing.Streams.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Streams;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.test.scheduler.VirtualTimeScheduler;
import reactor.test.subscriber.TestSubscriber;

class FlowTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Rows<Count> PATIENT = Rows.of(Count.class).withMaxWait(Duration.ofDays(1));

  record Count(long n) {}

  record Small(byte n) {}

  record Text(String text) {}

  record Prices(int id, @ArrowField(scale = 0) List<BigDecimal> prices) {}

  @Test
  void aBatchEndsAtItsRows() {
    StepVerifier.create(counts(5).transform(PATIENT.withMaxRows(2).toBatches()))
        .expectNext(numbers(0, 2), numbers(2, 2), numbers(4, 1))
        .verifyComplete();
  }

  @Test
  void aBatchEndsAtItsBytes() {
    Rows<Text> rows = Rows.of(Text.class).withMaxBytes(2_500).withMaxWait(Duration.ofDays(1));

    StepVerifier.create(
            rows.stream(Flux.just(new Text("x".repeat(1_000))).repeat(6))
                .batches()
                .map(RecordBatch::rowCount))
        .expectNext(3, 3, 1)
        .verifyComplete();
  }

  @Test
  void aQuietFeedFlowsAndEachBatchWaitsFromItsFirstRow() {
    TestPublisher<Count> feed = TestPublisher.create();

    StepVerifier.withVirtualTime(() -> PATIENT.withMaxWait(SECOND).stream(feed).batches())
        .expectSubscription()
        .then(() -> feed.next(new Count(0)))
        .expectNoEvent(SECOND.dividedBy(2))
        .then(() -> feed.next(new Count(1)))
        .expectNoEvent(SECOND.dividedBy(2))
        .expectNext(numbers(0, 2))
        .then(() -> feed.next(new Count(2)))
        .expectNoEvent(SECOND)
        .expectNext(numbers(2, 1))
        .thenCancel()
        .verify(PATIENCE);
    feed.assertCancelled();
  }

  @Test
  void batchesThatFillInTimeShareOneTimer() {
    TestPublisher<Count> feed = TestPublisher.create();
    var clock = VirtualTimeScheduler.create();

    StepVerifier.withVirtualTime(
            () -> PATIENT.withMaxRows(2).withMaxWait(SECOND).stream(feed).batches(),
            () -> clock,
            Long.MAX_VALUE)
        .then(() -> feed.next(new Count(0), new Count(1), new Count(2), new Count(3)))
        .expectNext(numbers(0, 2), numbers(2, 2))
        .expectNoEvent(SECOND.dividedBy(2))
        .then(() -> feed.next(new Count(4)))
        .then(() -> assertThat(clock.getScheduledTaskCount()).isOne())
        .expectNoEvent(SECOND)
        .expectNext(numbers(4, 1))
        .thenCancel()
        .verify(PATIENCE);
  }

  @Test
  void aSourceThatBlocksWithinRequestStillFlows() {
    var delivered = new CompletableFuture<Void>();
    Flux<Count> blocking =
        counts(2)
            .doOnNext(
                count -> {
                  if (count.n() == 1) {
                    delivered.join();
                  }
                })
            .subscribeOn(Schedulers.boundedElastic());

    StepVerifier.create(PATIENT.withMaxWait(Duration.ofMillis(1)).stream(blocking).batches())
        .expectNext(numbers(0, 1))
        .then(() -> delivered.complete(null))
        .expectNext(numbers(1, 1))
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void aSlowConsumerOnlySlowsTheSource() {
    var produced = new AtomicInteger();
    Flux<Count> source = counts(3_000).doOnNext(count -> produced.incrementAndGet());

    StepVerifier.withVirtualTime(
            () -> PATIENT.withMaxRows(1_000).withMaxWait(SECOND).stream(source).batches(), 1)
        .expectNext(numbers(0, 1_000))
        .expectNoEvent(Duration.ofHours(1))
        .then(() -> assertThat(produced).hasValueBetween(2_000, 2_200))
        .thenRequest(2)
        .expectNext(numbers(1_000, 1_000), numbers(2_000, 1_000))
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void gatheredRowsWaitForDemandAndComeBeforeTheError() {
    Flux<Count> failing = counts(3).concatWith(Mono.error(new IOException("gone")));

    StepVerifier.create(failing.transform(PATIENT.withMaxRows(2).toBatches()), 1)
        .expectNext(numbers(0, 2))
        .thenRequest(1)
        .expectNext(numbers(2, 1))
        .verifyError(IOException.class);
  }

  @Test
  void aRecordThatFailsHalfWaySparesThoseBeforeIt() {
    var sound = new Prices(1, List.of(BigDecimal.ONE));
    var faulty = new Prices(2, List.of(BigDecimal.TEN, new BigDecimal("0.5")));
    TestPublisher<Prices> feed = TestPublisher.create();
    Rows<Prices> rows = Rows.of(Prices.class);

    StepVerifier.create(rows.fromStream(rows.stream(feed)))
        .then(() -> feed.next(sound, faulty, sound))
        .expectNext(sound)
        .expectError(ArrowException.class)
        .verify(PATIENCE);
    feed.assertCancelled();
  }

  @Test
  void noRowIsLostWhenSourceTimerAndConsumerRace() {
    Rows<Count> rows = PATIENT.withMaxRows(50).withMaxWait(Duration.ofNanos(1_000));
    Flux<Count> again =
        counts(50_000)
            .subscribeOn(Schedulers.boundedElastic())
            .transform(rows.toBatches())
            .publishOn(Schedulers.single(), 2)
            .transform(rows.fromBatches());

    assertThat(Streams.all(again)).isEqualTo(Streams.all(counts(50_000)));
  }

  @Test
  void readingAsksForOneBatchAtATime() {
    var taken = new AtomicInteger();
    Flux<RecordBatch> batches =
        Flux.just(numbers(0, 2), numbers(2, 2), numbers(4, 2))
            .doOnNext(batch -> taken.incrementAndGet());

    StepVerifier.create(batches.transform(PATIENT.fromBatches()), 3)
        .expectNext(new Count(0), new Count(1), new Count(2))
        .thenCancel()
        .verify(PATIENCE);
    assertThat(taken).hasValue(2);
  }

  @Test
  void readingStopsInTheMiddleOfARun() {
    Flux<Count> read = Flux.just(numbers(0, 1_000)).transform(PATIENT.fromBatches());
    TestSubscriber<Count> slow = TestSubscriber.builder().initialRequest(100).build();
    var seen = new AtomicInteger();

    read.subscribe(slow);
    assertThat(slow.getReceivedOnNext()).hasSize(100);
    slow.request(200);
    assertThat(slow.getReceivedOnNext()).isEqualTo(Streams.all(counts(300)));

    read.doOnNext(count -> seen.incrementAndGet()).take(10, false).blockLast(PATIENCE);
    assertThat(seen).hasValue(10);
  }

  @Test
  void soundRowsComeBeforeTheSourcesError() {
    Flux<RecordBatch> failing =
        Flux.just(numbers(0, 2)).concatWith(Mono.error(new IOException("gone")));

    StepVerifier.create(failing.transform(PATIENT.fromBatches()), 1)
        .expectNext(new Count(0))
        .thenRequest(1)
        .expectNext(new Count(1))
        .verifyError(IOException.class);
  }

  @Test
  void soundRowsComeBeforeAFaultyOneOfTheSameBatch() {
    StepVerifier.create(Flux.just(numbers(126, 5)).transform(Rows.of(Small.class).fromBatches()))
        .expectNext(new Small((byte) 126), new Small((byte) 127))
        .verifyError(ArrowException.class);
  }

  @Test
  void eachSchemaIsMatchedByName() {
    RecordBatch other =
        RecordBatch.builder(
                Schema.of(
                    Field.nullable("extra", DataType.UTF8), Field.nullable("n", DataType.INT8)))
            .addRow("ignored", 1)
            .build();

    StepVerifier.create(
            Flux.just(numbers(0, 1), other, numbers(2, 1)).transform(PATIENT.fromBatches()))
        .expectNext(new Count(0), new Count(1), new Count(2))
        .verifyComplete();
  }

  private static Flux<Count> counts(int count) {
    return Flux.range(0, count).map(Count::new);
  }
}
