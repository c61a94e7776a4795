package io.arrowflux.flux;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Carries an error past an operator that would mishandle it. The operator sees a completion, and
 * the error is raised again behind it. Serves one subscription.
 */
public final class HeldError {
  private volatile @Nullable Throwable error;

  /** The source, which completes where it would have failed. */
  public <T> Flux<T> takeFrom(Publisher<? extends T> source) {
    // Not doOnError, which throws an Error instead of passing it on when it is fused.
    return Flux.<T>from(source)
        .onErrorResume(
            thrown -> {
              error = thrown;
              return Mono.empty();
            });
  }

  /** The source, and then the error if one was taken. The error needs no demand. */
  public <T> Flux<T> raiseAfter(Flux<T> source) {
    return source.concatWith(
        Mono.defer(
            () -> {
              Throwable taken = error;
              return taken == null ? Mono.empty() : Mono.error(taken);
            }));
  }

  @Nullable Throwable get() {
    return error;
  }
}
