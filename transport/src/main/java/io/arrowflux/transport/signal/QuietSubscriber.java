package io.arrowflux.transport.signal;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * A subscriber that hears of one end at most, and ignores an error that comes after that end or
 * after its cancellation. Connections fail and are cancelled on different threads, so the two often
 * cross, and Reactor's own subscribers would log each such error with a stack trace.
 */
public abstract class QuietSubscriber<T> implements CoreSubscriber<T>, Disposable {
  private static final Subscription ENDED = Operators.cancelledSubscription();

  private final Context context;
  private final AtomicReference<@Nullable Subscription> subscription = new AtomicReference<>();

  protected QuietSubscriber(ContextView context) {
    this.context = Context.of(context);
  }

  /** Takes all items as they come. {@code onEnd} gets the error, or null on completion. */
  public static <T> Disposable subscribe(
      Publisher<T> source,
      ContextView context,
      Consumer<? super T> onItem,
      Consumer<@Nullable Throwable> onEnd) {
    return Flux.from(source)
        .subscribeWith(
            new QuietSubscriber<T>(context) {
              @Override
              protected void onItem(T item) {
                onItem.accept(item);
              }

              @Override
              protected void onEnd(@Nullable Throwable error) {
                onEnd.accept(error);
              }
            });
  }

  /** Starts work whose failure, if any, shows elsewhere. */
  public static void start(Publisher<?> work) {
    var unused = subscribe(work, Context.empty(), item -> {}, error -> {});
  }

  /** The source, without any error that it signals after its end or its cancellation. */
  public static <T> Flux<T> endingOnce(Flux<T> source) {
    return new FluxOperator<T, T>(source) {
      @Override
      public void subscribe(CoreSubscriber<? super T> actual) {
        source.subscribe(new Forwarder<T>(actual));
      }
    };
  }

  /** By default, asks for everything. */
  protected void onStart() {
    request(Long.MAX_VALUE);
  }

  /** What this throws cancels the source and goes to {@link #onEnd}. */
  protected abstract void onItem(T item);

  /** With the error, or null on completion. */
  protected abstract void onEnd(@Nullable Throwable error);

  /** Hears an error that came after the end or the cancellation. */
  protected void onLateError(Throwable error) {}

  protected final void request(long count) {
    Subscription current = subscription.get();
    if (current != null) {
      current.request(count);
    }
  }

  @Override
  public final Context currentContext() {
    return context;
  }

  @Override
  public final void onSubscribe(Subscription given) {
    if (subscription.compareAndSet(null, given)) {
      onStart();
    } else {
      given.cancel();
    }
  }

  @Override
  public final void onNext(T item) {
    try {
      onItem(item);
    } catch (RuntimeException thrown) {
      if (cancel()) {
        onEnd(thrown);
      }
    }
  }

  @Override
  public final void onError(Throwable error) {
    end(error);
  }

  @Override
  public final void onComplete() {
    end(null);
  }

  @Override
  public final void dispose() {
    cancel();
  }

  @Override
  public final boolean isDisposed() {
    return ENDED.equals(subscription.get());
  }

  private void end(@Nullable Throwable error) {
    if (!ENDED.equals(subscription.getAndSet(ENDED))) {
      onEnd(error);
    } else if (error != null) {
      onLateError(error);
    }
  }

  /** Returns whether the source had yet to end. */
  private boolean cancel() {
    Subscription last = subscription.getAndSet(ENDED);
    if (last != null) {
      last.cancel();
    }
    return !ENDED.equals(last);
  }

  private static final class Forwarder<T> extends QuietSubscriber<T> {
    private final CoreSubscriber<? super T> actual;

    Forwarder(CoreSubscriber<? super T> actual) {
      super(actual.currentContext());
      this.actual = actual;
    }

    @Override
    protected void onStart() {
      actual.onSubscribe(
          new Subscription() {
            @Override
            public void request(long count) {
              Forwarder.this.request(count);
            }

            @Override
            public void cancel() {
              dispose();
            }
          });
    }

    @Override
    protected void onItem(T item) {
      actual.onNext(item);
    }

    @Override
    protected void onEnd(@Nullable Throwable error) {
      if (error == null) {
        actual.onComplete();
      } else {
        actual.onError(error);
      }
    }
  }
}
