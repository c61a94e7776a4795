package io.arrowflux.transport.signal;

import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Sinks;

/**
 * Reactor rethrows an {@link Error} such as {@link NoClassDefFoundError} instead of signalling it,
 * and so would leave a call open for ever.
 */
public final class Fatal {
  private Fatal() {}

  /** The function, whose result fails with whatever calling it or subscribing to that throws. */
  public static <A, T> Function<A, Flux<T>> guarded(Function<A, ? extends Publisher<T>> handler) {
    return argument -> defer(() -> handler.apply(argument));
  }

  /** As {@link Flux#defer}, but it fails with whatever is thrown. */
  public static <T> Flux<T> defer(Supplier<? extends Publisher<T>> source) {
    return asSignal(Flux.defer(source));
  }

  /** Fails with whatever subscribing to the source throws. */
  public static <T> Flux<T> asSignal(Flux<T> source) {
    return Flux.defer(
        () -> {
          Sinks.Empty<Void> failure = Sinks.unsafe().empty();
          Flux<T> catching =
              new FluxOperator<T, T>(source) {
                @Override
                public void subscribe(CoreSubscriber<? super T> subscriber) {
                  try {
                    source.subscribe(subscriber);
                  } catch (Throwable thrown) {
                    var unused = failure.tryEmitError(thrown);
                  }
                }
              };
          return Interruption.of(catching, failure.asMono());
        });
  }
}
