package io.arrowflux.transport.guard;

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
