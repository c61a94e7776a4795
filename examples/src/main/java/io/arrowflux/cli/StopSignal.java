package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Ctrl-C or a termination signal, for commands that have something to tidy up first. */
final class StopSignal {
  /** How long a server's running streams get to finish. */
  static final Duration GRACE = Duration.ofSeconds(3);

  private final Sinks.Empty<Void> raised = Sinks.empty();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final AtomicInteger writes = new AtomicInteger();
  private volatile boolean isRaised;

  /** Completes on the signal. The process then waits a little for the subscriber's command. */
  Mono<Void> whenRaised() {
    return raised.asMono();
  }

  /**
   * Writes a stream for which the signal is a failure like any other, so that the target does not
   * look complete. The process waits from before the target is opened until it is tidied up.
   */
  Mono<Void> interrupting(ArrowStream stream, Function<ArrowStream, Mono<Void>> write) {
    Mono<Void> interrupted = Mono.error(() -> new InterruptedIOException("interrupted"));
    ArrowStream rows =
        stream.transform(batches -> batches.takeUntilOther(whenRaised().then(interrupted)));
    return Mono.using(
        writes::incrementAndGet,
        count -> isRaised ? interrupted : write.apply(rows),
        count -> writes.decrementAndGet());
  }

  void raiseAndWait() {
    isRaised = true;
    boolean heeded = writes.get() > 0 || raised.currentSubscriberCount() > 0;
    raised.tryEmitEmpty();
    try {
      if (heeded) {
        ended.await(GRACE.multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void commandEnded() {
    ended.countDown();
  }
}
