package io.arrowflux.flux;

import java.util.concurrent.atomic.AtomicReference;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;

/** Holds a cancel back until the source's first signal, which then goes nowhere. */
public final class LateCancel<T> extends ForwardingSubscriber<T, T> {
  private enum First {
    NEITHER,
    ITEM,
    CANCEL
  }

  private final AtomicReference<First> first = new AtomicReference<>(First.NEITHER);

  private LateCancel(CoreSubscriber<? super T> downstream) {
    super(downstream);
  }

  public static <T> Flux<T> of(Flux<T> source) {
    return new FluxOperator<T, T>(source) {
      @Override
      public void subscribe(CoreSubscriber<? super T> downstream) {
        source.subscribe(new LateCancel<T>(downstream));
      }
    };
  }

  @Override
  public void onNext(T item) {
    first.compareAndSet(First.NEITHER, First.ITEM);
    if (first.get() == First.ITEM) {
      downstream.onNext(item);
    } else {
      upstream.cancel();
    }
  }

  @Override
  public void onError(Throwable error) {
    if (first.get() != First.CANCEL) {
      downstream.onError(error);
    }
  }

  @Override
  public void onComplete() {
    if (first.get() != First.CANCEL) {
      downstream.onComplete();
    }
  }

  @Override
  public void cancel() {
    if (first.compareAndSet(First.NEITHER, First.CANCEL)) {
      upstream.request(1);
    } else if (first.get() == First.ITEM) {
      upstream.cancel();
    }
  }
}
