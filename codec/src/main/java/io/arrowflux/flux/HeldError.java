package io.arrowflux.flux;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;

/**
 * Carries an exception past an operator that would log it. The operator sees a completion, and the
 * exception is raised again behind it. Serves one subscription.
 */
final class HeldError {
  private volatile @Nullable Throwable error;

  /** The source, which completes where it would have failed with an exception. */
  <T> Flux<T> takeFrom(Publisher<? extends T> source) {
    return new FluxOperator<T, T>(Flux.from(source)) {
      @Override
      public void subscribe(CoreSubscriber<? super T> downstream) {
        source.subscribe(new Taker<>(downstream));
      }
    };
  }

  /** The source, and then the error if one was taken. The error needs no demand. */
  <T> Flux<T> raiseAfter(Flux<T> source) {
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

  /** Unlike {@code onErrorResume}, it never puts off a cancellation that crosses a request. */
  private final class Taker<T> extends ForwardingSubscriber<T, T> {

    Taker(CoreSubscriber<? super T> downstream) {
      super(downstream);
    }

    @Override
    public void onNext(T item) {
      downstream.onNext(item);
    }

    @Override
    public void onError(Throwable failure) {
      if (failure instanceof Error) { // worth logging, even if nobody listens any more
        downstream.onError(failure);
      } else {
        error = failure;
        downstream.onComplete();
      }
    }
  }
}
