package io.arrowflux.flux;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.ContextView;

/**
 * Delays requests for as long as a {@link Pace} says. Without a pace, requests pass straight
 * through.
 */
final class PaceOperator<T> extends FluxOperator<T, T> {
  private final Function<ContextView, @Nullable Pace> paces;

  PaceOperator(Flux<T> source, Function<ContextView, @Nullable Pace> paces) {
    super(source);
    this.paces = paces;
  }

  @Override
  public void subscribe(CoreSubscriber<? super T> downstream) {
    Pace pace = paces.apply(downstream.currentContext());
    source.subscribe(pace == null ? downstream : new Paced<T>(downstream, pace));
  }

  private static final class Paced<T> extends ForwardingSubscriber<T, T> {
    private final Pace pace;
    private final Runnable later = this::passOnLater;
    private final AtomicLong heldBack = new AtomicLong();

    Paced(CoreSubscriber<? super T> downstream, Pace pace) {
      super(downstream);
      this.pace = pace;
    }

    @Override
    public void onNext(T item) {
      downstream.onNext(item);
    }

    @Override
    public void request(long count) {
      if (Operators.validate(count) && heldBack.getAndAccumulate(count, Operators::addCap) == 0) {
        passOn();
      }
    }

    private void passOn() {
      long count = heldBack.get() > 0 && pace.mayAsk(later) ? heldBack.getAndSet(0) : 0;
      if (count > 0) {
        upstream.request(count);
      }
    }

    /**
     * Sends a delayed request. No caller up this stack would handle an {@link Error} that the
     * source throws, so it is handled here.
     */
    private void passOnLater() {
      try {
        passOn();
      } catch (Throwable thrown) {
        cancel();
        downstream.onError(thrown);
      }
    }
  }
}
