package io.arrowflux.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Ctrl-C or a termination signal, for commands that have something to tidy up first. */
final class StopSignal {
  /** How long a server's running streams get to finish. */
  static final Duration GRACE = Duration.ofSeconds(3);

  private final Sinks.Empty<Void> raised = Sinks.empty();
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Completes on the signal. The process then waits a little for the subscriber's command. */
  Mono<Void> whenRaised() {
    return raised.asMono();
  }

  void raiseAndWait() {
    boolean heeded = raised.currentSubscriberCount() > 0;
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
