package io.arrowflux.flux;

import reactor.core.publisher.Flux;

/**
 * Decides when a source may be asked for more. A transport puts one into the context, under this
 * class, for the operators that can consume without end while they emit nothing.
 */
public interface Pace {
  /** Whether to ask now. If not, {@code later} is run when it is worth trying again. */
  boolean mayAsk(Runnable later);

  /** The source, whose requests wait for this. They are passed on as they are. */
  default <T> Flux<T> applyTo(Flux<T> source) {
    return new PaceOperator<>(source, context -> this);
  }

  /** The source, at the pace of whoever subscribes. */
  static <T> Flux<T> ofContext(Flux<T> source) {
    return new PaceOperator<>(source, context -> context.getOrDefault(Pace.class, null));
  }
}
