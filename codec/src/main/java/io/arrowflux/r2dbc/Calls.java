package io.arrowflux.r2dbc;

import java.util.function.BooleanSupplier;
import org.reactivestreams.Subscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * What one session asks of its connection, one call at a time. Once {@link #close} has completed,
 * none of it can take effect, so the session's clean-up comes last.
 */
final class Calls {
  private final BooleanSupplier driverOnlyQueues;

  // Guarded by this.
  private Mono<Void> lastIsSent = Mono.empty();
  private Mono<Void> lastIsOver = Mono.empty();
  private boolean closed;

  /**
   * @param driverOnlyQueues whether subscribing to a call is known to return at once. Then {@link
   *     #close} waits for that, and its work is queued before a cancel returns.
   */
  Calls(BooleanSupplier driverOnlyQueues) {
    this.driverOnlyQueues = driverOnlyQueues;
  }

  /** A call whose rows are streamed, so that a cancel has to reach the driver. */
  <T> Flux<T> streamed(Flux<T> call) {
    return Flux.from(
        subscriber -> {
          if (driverOnlyQueues.getAsBoolean()) {
            synchronized (this) {
              send(call, subscriber);
            }
          } else {
            send(call, subscriber);
          }
        });
  }

  /**
   * A call that no cancel reaches. A driver would still carry out a cancelled BEGIN or SET, without
   * saying when, and a cancelled COPY breaks its connection.
   */
  <T> Mono<T> whole(Mono<T> call) {
    return Mono.defer(
        () -> {
          Mono<T> once = streamed(call.flux()).singleOrEmpty().cache();
          synchronized (this) {
            lastIsOver = once.then().onErrorComplete();
          }
          // A refused call must not look like one that succeeded.
          return once.switchIfEmpty(Mono.defer(() -> isClosed() ? Mono.never() : Mono.empty()));
        });
  }

  /** Refuses further calls, runs {@code work} behind the last one, and waits for that to end. */
  synchronized Mono<Void> close(Mono<Void> work) {
    closed = true;
    return lastIsSent.then(work).then(lastIsOver);
  }

  private <T> void send(Flux<T> call, Subscriber<? super T> subscriber) {
    Sinks.Empty<Void> sent = Sinks.empty();
    Flux<T> admitted = admit(sent.asMono()) ? call : Flux.empty();
    try {
      admitted.doOnEach(signal -> sent.tryEmitEmpty()).subscribe(subscriber);
    } finally {
      sent.tryEmitEmpty();
    }
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private synchronized boolean admit(Mono<Void> sent) {
    if (!closed) {
      lastIsSent = sent;
    }
    return !closed;
  }
}
