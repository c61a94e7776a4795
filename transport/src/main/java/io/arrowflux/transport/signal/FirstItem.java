package io.arrowflux.transport.signal;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.util.context.ContextView;

/**
 * Splits a Flux into its first item, such as a schema, and the rest, with no queue. The first item
 * is kept for as long as the stream lives.
 */
public final class FirstItem<T> extends QuietSubscriber<T> {
  private final Sinks.One<T> first = Sinks.unsafe().one();
  private final Sinks.Empty<Void> end = Sinks.unsafe().empty();
  private final AtomicBoolean restIsTaken = new AtomicBoolean();
  private volatile @Nullable CoreSubscriber<? super T> rest;
  private volatile @Nullable CoreSubscriber<? super T> unserialized;
  private volatile boolean restIsCancelled;

  private FirstItem(ContextView context) {
    super(context);
  }

  /**
   * Gives a scope the first item, and the rest to subscribe to once. The source is cancelled when
   * the scope's result ends. A source that ends before its first item ends the result likewise.
   */
  public static <T, R> Flux<R> andRest(
      Flux<T> source, BiFunction<T, Flux<T>, ? extends Publisher<R>> scope) {
    return Flux.deferContextual(
            context ->
                Flux.using(
                    () -> new FirstItem<T>(context),
                    split -> split.run(source, scope),
                    FirstItem::close))
        .hide(); // a fused doOnError would throw an Error instead of passing it on
  }

  private <R> Flux<R> run(Flux<T> source, BiFunction<T, Flux<T>, ? extends Publisher<R>> scope) {
    source.subscribe(this);
    return first.asMono().flatMapMany(item -> Fatal.defer(() -> scope.apply(item, new Rest())));
  }

  @Override
  protected void onStart() {
    request(1);
  }

  @Override
  protected void onItem(T item) {
    CoreSubscriber<? super T> subscriber = rest;
    if (subscriber == null) {
      var unused = first.tryEmitValue(item);
    } else {
      try {
        subscriber.onNext(item);
      } catch (Error fatal) { // Reactor rethrows these, and the serialized subscriber takes no more
        dispose();
        tell(Objects.requireNonNull(unserialized), fatal);
      }
    }
  }

  @Override
  protected void onEnd(@Nullable Throwable error) {
    var unused = error == null ? end.tryEmitEmpty() : end.tryEmitError(error);
    // Does nothing once the first item has come.
    unused = error == null ? first.tryEmitEmpty() : first.tryEmitError(error);
  }

  /**
   * Reports unexpected errors even after the end or a cancel, since they may come from the user's
   * own source.
   */
  @Override
  protected void onLateError(Throwable error) {
    if (!(error instanceof TransportException
        || error instanceof ArrowException
        || error instanceof CancellationException)) {
      Operators.onErrorDropped(error, currentContext());
    }
  }

  /**
   * Cancels the source, and fails any subscriber that still reads the rest outside the scope, so
   * that it does not take the stream for complete.
   */
  private void close() {
    dispose();
    var unused = end.tryEmitError(new CancellationException("the stream's scope has ended"));
  }

  private void tell(CoreSubscriber<?> subscriber, @Nullable Throwable error) {
    if (restIsCancelled) {
      return;
    }
    if (error == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(error);
    }
  }

  private final class Rest extends Flux<T> implements Subscription {
    @Override
    public void subscribe(CoreSubscriber<? super T> actual) {
      if (restIsTaken.getAndSet(true)) {
        Operators.error(
            actual, new IllegalStateException("a peer's stream allows only one subscriber"));
        return;
      }
      CoreSubscriber<? super T> serialized = Operators.serialize(actual);
      unserialized = actual;
      rest = serialized;
      serialized.onSubscribe(this);
      var unused =
          QuietSubscriber.subscribe(
              end.asMono(), currentContext(), none -> {}, error -> tell(serialized, error));
    }

    @Override
    public void request(long count) {
      FirstItem.this.request(count);
    }

    @Override
    public void cancel() {
      restIsCancelled = true;
      dispose();
    }
  }
}
