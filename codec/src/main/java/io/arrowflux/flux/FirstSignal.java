package io.arrowflux.flux;

import java.util.function.BiFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;
import reactor.util.context.Context;

/**
 * Stands in for {@link Flux#switchOnFirst}, which logs a stack trace for an error that crosses a
 * cancellation. That is routine for a connection, which fails and is cancelled on different
 * threads.
 */
public final class FirstSignal {
  private FirstSignal() {}

  /** Gives {@code choice} the source's first signal, and the whole source to subscribe to once. */
  public static <T, R> Flux<R> switchOn(
      Flux<T> source, BiFunction<Signal<? extends T>, Flux<T>, Publisher<? extends R>> choice) {
    return Flux.defer(
        () -> {
          var ofSource = new HeldError();
          var ofResult = new HeldError();
          return ofResult.raiseAfter(
              ofSource
                  .takeFrom(source)
                  .switchOnFirst(
                      (first, all) -> {
                        try {
                          return ofResult.takeFrom(
                              choice.apply(restored(first, ofSource), ofSource.raiseAfter(all)));
                        } catch (
                            Error fatal) { // Reactor would rethrow it, and never end the result
                          return Flux.error(fatal);
                        }
                      }));
        });
  }

  private static <T> Signal<T> restored(Signal<T> first, HeldError held) {
    Throwable error = held.get();
    return first.isOnComplete() && error != null
        ? Signal.error(error, Context.of(first.getContextView()))
        : first;
  }
}
