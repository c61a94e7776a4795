package io.arrowflux.transport.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.testing.Batches;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Which silences count as a stall, in virtual time. */
class GuardsTimingTest {
  private static final List<RecordBatch> BATCHES = Batches.list(2, 1_000);
  private static final byte[] BYTES = Batches.bytes(BATCHES);
  private static final int AFTER_FIRST = Batches.bytes(BATCHES.subList(0, 1)).length - Long.BYTES;
  private static final Duration HOUR = Duration.ofHours(1);

  private final Sinks.Many<ByteBuffer> peer = Sinks.many().unicast().onBackpressureBuffer();

  @Test
  void silenceInMidMessageFailsAfterThirtySeconds() {
    decoding(Long.MAX_VALUE)
        .then(() -> send(0, AFTER_FIRST + 1))
        .expectNext(BATCHES.get(0))
        .expectNoEvent(Duration.ofSeconds(29))
        .thenAwait(Duration.ofSeconds(1))
        .expectErrorSatisfies(error -> assertThat(error).hasMessageContaining("stallTimeout"))
        .verify(Batches.PATIENCE);
  }

  @Test
  void eachChunkRestartsTheClock() {
    StepVerifier.Step<RecordBatch> steps = decoding(Long.MAX_VALUE);
    for (int at : new int[] {0, 1, 2, 3}) {
      steps = steps.then(() -> send(at, at + 1)).expectNoEvent(Duration.ofSeconds(20));
    }
    finishes(steps.then(() -> send(4, BYTES.length)).expectNextCount(2));
  }

  @Test
  void silenceBetweenMessagesIsFine() {
    finishes(
        decoding(Long.MAX_VALUE)
            .expectNoEvent(HOUR)
            .then(() -> send(0, 100))
            .then(() -> send(100, AFTER_FIRST))
            .expectNextCount(1)
            .expectNoEvent(HOUR)
            .then(() -> send(AFTER_FIRST, BYTES.length))
            .expectNextCount(1));
  }

  @Test
  void ourOwnBackpressureIsFine() {
    finishes(
        decoding(1)
            .then(() -> send(0, 100))
            .then(() -> send(100, AFTER_FIRST + 100))
            .expectNextCount(1)
            .expectNoEvent(HOUR)
            .thenRequest(2)
            .then(() -> send(AFTER_FIRST + 100, BYTES.length))
            .expectNextCount(1));
  }

  @Test
  void aPauseOfOurOwnProcessIsNotThePeersSilence() {
    var time = VirtualTimeScheduler.create();
    var pausedNanos = new AtomicLong();
    Schedulers.Snapshot before = Schedulers.setFactoryWithSnapshot(ahead(time, pausedNanos));
    try {
      var ended =
          SharedLimits.ofClient(TransportOptions.defaults())
              .open(new Peer("test", null), null)
              .decode(new Input(peer.asFlux(), Input.End.MARKER), ArrowStream::batches)
              .then()
              .toFuture();
      send(0, 1);

      pausedNanos.set(HOUR.toNanos());
      time.advanceTimeBy(Duration.ofSeconds(29));
      assertThat(ended).isNotDone();

      time.advanceTimeBy(Duration.ofSeconds(1));
      assertThat(ended)
          .failsWithin(Duration.ZERO)
          .withThrowableThat()
          .withMessageContaining("stallTimeout");
    } finally {
      Schedulers.resetFrom(before);
    }
  }

  /** Makes a parallel scheduler whose clock is ahead of its timers, as after a pause. */
  private static Schedulers.Factory ahead(VirtualTimeScheduler time, AtomicLong byNanos) {
    var late =
        new Scheduler() {
          @Override
          public long now(TimeUnit unit) {
            return time.now(unit) + unit.convert(byNanos.get(), TimeUnit.NANOSECONDS);
          }

          @Override
          public Disposable schedule(Runnable task) {
            return time.schedule(task);
          }

          @Override
          public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
            return time.schedule(task, delay, unit);
          }

          @Override
          public Worker createWorker() {
            return time.createWorker();
          }
        };
    return new Schedulers.Factory() {
      @Override
      public Scheduler newParallel(int parallelism, ThreadFactory threads) {
        return late;
      }
    };
  }

  private StepVerifier.Step<RecordBatch> decoding(long demand) {
    SharedLimits guards = SharedLimits.ofServer(TransportOptions.defaults());
    var input = new Input(peer.asFlux(), Input.End.MARKER);
    return StepVerifier.withVirtualTime(
            () -> guards.open(new Peer("test", null), null).decode(input, ArrowStream::batches),
            demand)
        .expectSubscription();
  }

  private void send(int from, int to) {
    peer.tryEmitNext(ByteBuffer.wrap(BYTES, from, to - from)).orThrow();
  }

  private static void finishes(StepVerifier.Step<RecordBatch> steps) {
    steps.expectComplete().verify(Batches.PATIENCE);
  }
}
