package io.arrowflux.flux;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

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
  private final class Taker<T> implements CoreSubscriber<T>, Subscription {
    private final CoreSubscriber<? super T> downstream;
    private Subscription upstream = Operators.emptySubscription();

    Taker(CoreSubscriber<? super T> downstream) {
      this.downstream = downstream;
    }

    @Override
    public Context currentContext() {
      return downstream.currentContext();
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      upstream = subscription;
      downstream.onSubscribe(this);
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

    @Override
    public void onComplete() {
      downstream.onComplete();
    }

    @Override
    public void request(long count) {
      upstream.request(count);
    }

    @Override
    public void cancel() {
      upstream.cancel();
    }
  }
}
