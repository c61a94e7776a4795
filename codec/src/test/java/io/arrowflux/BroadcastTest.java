package io.arrowflux;

import static io.arrowflux.error.ArrowException.Kind.LIMIT_EXCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Metadata;
import io.arrowflux.testing.Allocations;
import io.arrowflux.testing.Chunker;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Streams;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;

class BroadcastTest {
  /** Room for two of the batches. */
  private static final int BOUND = 2_500;

  private final TestPublisher<RecordBatch> feed = TestPublisher.create();
  private final Broadcast broadcast = ArrowStream.of(Streams.NUMBERS, feed).broadcast();

  @Test
  void subscribersComeAndGoOnOneSubscription() {
    TestSubscriber<RecordBatch> early = subscribe(broadcast.stream(), Long.MAX_VALUE);
    feed.next(batch(0));
    early.cancel();
    feed.next(batch(1));
    TestSubscriber<RecordBatch> late = subscribe(broadcast.stream(), Long.MAX_VALUE);
    feed.next(batch(2)).complete();

    assertThat(early.getReceivedOnNext()).containsExactly(batch(0));
    assertThat(late.getReceivedOnNext())
        .containsExactly(batch(2).withMetadata(Metadata.of(Broadcast.SKIPPED_ROWS, "200")));
    assertThat(late.isTerminatedComplete()).isTrue();
    assertThat(subscribe(broadcast.stream(), 0).expectTerminalError())
        .hasMessageContaining("300 rows");
    assertThat(feed.subscribeCount()).isEqualTo(1);
  }

  @Test
  void aSlowOneFailsWithoutHoldingUpTheOthers() {
    TestSubscriber<RecordBatch> slow =
        subscribe(broadcast.stream(BOUND, Broadcast.WhenSlow.FAIL), 0);
    TestSubscriber<RecordBatch> fast = subscribe(broadcast.stream(), Long.MAX_VALUE);

    feed.next(batch(0), batch(1));
    assertThat(slow.isTerminated()).isFalse();
    feed.next(batch(2), batch(3));

    Faults.assertFault(slow.expectTerminalError(), LIMIT_EXCEEDED, "2500 bytes behind");
    assertThat(fast.getReceivedOnNext()).hasSize(4);
  }

  @Test
  void aSlowOneSkipsAheadAndIsToldHowFar() {
    TestSubscriber<RecordBatch> slow =
        subscribe(broadcast.stream(BOUND, Broadcast.WhenSlow.SKIP), 0);

    feed.next(batch(0), batch(1), batch(2), batch(3), batch(4)).complete();
    slow.request(9);

    assertThat(slow.getReceivedOnNext())
        .containsExactly(
            batch(3).withMetadata(Metadata.of(Broadcast.SKIPPED_ROWS, "300")), batch(4));
    assertThat(slow.isTerminatedComplete()).isTrue();
  }

  @Test
  void aSlowOneIsWaitedFor() {
    TestSubscriber<RecordBatch> slow =
        subscribe(broadcast.stream(BOUND, Broadcast.WhenSlow.WAIT), 0);

    feed.next(batch(0), batch(1), batch(2)).assertMaxRequested(0);
    slow.request(1);

    feed.assertMinRequested(1);
  }

  @Test
  void aStreamToWaitForThatIsMadeBeforeTheStartGetsEveryRow() {
    Broadcast quick =
        ArrowStream.of(Streams.NUMBERS, Flux.range(0, 50).map(BroadcastTest::batch)).broadcast();
    ArrowStream first = quick.stream(BOUND, Broadcast.WhenSlow.WAIT);
    ArrowStream second = quick.stream(BOUND, Broadcast.WhenSlow.WAIT);

    TestSubscriber<RecordBatch> early = subscribe(first, Long.MAX_VALUE);
    assertThat(early.getReceivedOnNext()).hasSize(3);
    TestSubscriber<RecordBatch> late = subscribe(second, Long.MAX_VALUE);

    assertThat(late.getReceivedOnNext()).hasSize(50).isEqualTo(early.getReceivedOnNext());
    assertThat(late.isTerminatedComplete()).isTrue();
  }

  @Test
  void oneWhoComesAfterTheLastBatchGetsNoEmptySuccess() {
    subscribe(broadcast.stream(), Long.MAX_VALUE);
    feed.next(batch(0));
    TestSubscriber<RecordBatch> late = subscribe(broadcast.stream(), 1);
    feed.complete();

    assertThat(late.expectTerminalError()).hasMessageContaining("100 rows");
  }

  @Test
  void aSourceThatIsAlwaysReadyGoesWithTheFastest() {
    var made = new AtomicInteger();
    Flux<RecordBatch> endless = Flux.generate(sink -> sink.next(batch(made.getAndIncrement())));

    TestSubscriber<RecordBatch> only =
        subscribe(ArrowStream.of(Streams.NUMBERS, endless).broadcast().stream(), 5);

    assertThat(only.getReceivedOnNext()).hasSize(5);
    assertThat(made).hasValue(5);
  }

  @Test
  void disposingCancelsTheSourceAndIsNoEnd() {
    TestSubscriber<RecordBatch> subscriber = subscribe(broadcast.stream(), 1);

    broadcast.dispose();

    feed.assertCancelled();
    assertThat(subscriber.expectTerminalError()).isInstanceOf(CancellationException.class);
  }

  @Test
  void aLateEncoderSendsTheDictionaryAndAllShareOneCompression() {
    DataType words = DataType.dictionaryOf(DataType.INT32, DataType.UTF8);
    Object[] many = new Random(1).ints(50_000, 0, 5_000).mapToObj(i -> "word " + i).toArray();
    RecordBatch batch = Streams.batchOf(Column.of(words, many));
    Broadcast shared = ArrowStream.of(batch.schema(), feed).broadcast();
    EncodeOptions zstd =
        EncodeOptions.defaults()
            .withCompression(Compression.ZSTD)
            .withScheduler(Schedulers.immediate());
    long alone = Allocations.of(() -> Streams.encode(zstd, batch));
    subscribe(shared.stream(), Long.MAX_VALUE);
    feed.next(batch.slice(0, 9));
    List<Mono<List<ByteBuffer>>> outputs =
        Stream.generate(
                () ->
                    Mono.fromFuture(
                        ArrowFlux.encode(shared.stream(), zstd).collectList().toFuture()))
            .limit(200)
            .toList();

    long together = Allocations.of(() -> feed.next(batch).complete());

    assertThat(together).isLessThan(200 * alone / 10);
    assertThat(Streams.decode(Chunker.join(outputs.get(199).flatMapIterable(all -> all))))
        .containsExactly(batch.withMetadata(Metadata.of(Broadcast.SKIPPED_ROWS, "9")));
  }

  private static RecordBatch batch(int number) {
    return Streams.numbers(100L * number, 100);
  }

  private static TestSubscriber<RecordBatch> subscribe(ArrowStream stream, long demand) {
    return stream.batches().subscribeWith(TestSubscriber.builder().initialRequest(demand).build());
  }
}
