package io.arrowflux.transport.resume;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.channel.Pulse;
import io.arrowflux.transport.guard.GuardedCall;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Puts an empty batch into a stream whenever it has been quiet for a while. */
final class Heartbeats implements Stage<RecordBatch, RecordBatch> {
  private final RecordBatch heartbeat;
  private final Disposable ticking;
  private final AtomicInteger quietTicks = new AtomicInteger();
  private @Nullable RecordBatch next;
  private boolean ended;

  /** Checks twice per interval, so that the stream is never silent for longer than one interval. */
  private Heartbeats(Schema schema, Duration interval, Runnable wake) {
    heartbeat = ResumeProtocol.heartbeat(schema);
    long tick = interval.toNanos() / 2;
    ticking =
        Schedulers.parallel()
            .schedulePeriodically(
                () -> {
                  if (quietTicks.incrementAndGet() > 1) {
                    wake.run();
                  }
                },
                tick,
                tick,
                NANOSECONDS);
  }

  static ArrowStream in(ArrowStream stream, Duration interval) {
    return ArrowStream.of(
        stream.schema(),
        new StageOperator<RecordBatch, RecordBatch>(
            stream.batches(), wake -> new Heartbeats(stream.schema(), interval, wake)));
  }

  /**
   * Makes the call in this context fail when the peer's heartbeats stop. Flight's client uses pings
   * instead.
   */
  static void expect(ContextView context, Duration theirInterval) {
    context
        .<GuardedCall>getOrEmpty(GuardedCall.class)
        .ifPresent(
            call ->
                call.expectHeartbeats(
                    Collections.max(
                        List.of(
                            call.options().peerTimeout(),
                            theirInterval.multipliedBy(Pulse.BEATS)))));
  }

  @Override
  public void accept(RecordBatch batch) {
    next = batch;
    quietTicks.setRelease(0);
  }

  @Override
  public void finish() {
    ended = true;
  }

  @Override
  public void fail() {
    ended = true;
  }

  @Override
  public @Nullable RecordBatch poll(boolean wanted) {
    RecordBatch batch = next;
    next = null;
    if (batch == null && wanted && !ended && quietTicks.get() > 1) {
      quietTicks.set(0);
      return heartbeat;
    }
    return batch;
  }

  @Override
  public void close() {
    ticking.dispose();
  }
}
