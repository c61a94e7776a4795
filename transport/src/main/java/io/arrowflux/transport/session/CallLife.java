package io.arrowflux.transport.session;

import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.signal.Fatal;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Runs a server's or a client's call, ends it by finish, fail or abort, and then releases its
 * memory.
 */
public record CallLife<T>(Call<T> call, GuardedCall guarded) {
  /** Runs the call that a server has accepted, or that a client has connected. */
  public static <T> Flux<T> of(Mono<CallLife<T>> started) {
    return Flux.usingWhen(
        started, CallLife::run, CallLife::finish, CallLife::fail, CallLife::abort);
  }

  private Flux<T> run() {
    return guarded.unlessInterrupted(Fatal.defer(call::run)).contextWrite(guarded::addTo);
  }

  private Mono<Void> finish() {
    return closeAfter(Mono.defer(call::finish).doOnError(guarded::report));
  }

  private Mono<Void> fail(Throwable error) {
    guarded.report(error);
    return closeAfter(call.fail(error));
  }

  private Mono<Void> abort() {
    return closeAfter(Mono.fromRunnable(call::abort));
  }

  private Mono<Void> closeAfter(Mono<Void> ending) {
    return ending.doFinally(signal -> guarded.close());
  }
}
