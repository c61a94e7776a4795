package io.arrowflux.flux;

import reactor.core.publisher.Flux;

/**
 * Decides when a source may be asked for more. A transport puts one into the context, under this
 * class, for the operators that can consume without end while they emit nothing.
 */
public interface Pace {
  /** Whether to ask now. If not, {@code later} is run when it is worth trying again. */
  boolean mayAsk(Runnable later);

  /**
   * Wraps a source so that requests to it wait until this pace allows them. The requested amounts
   * are unchanged.
   */
  default <T> Flux<T> applyTo(Flux<T> source) {
    return new PaceOperator<>(source, context -> this);
  }

  /** Wraps a source so that it follows the pace in the subscriber's context, if there is one. */
  static <T> Flux<T> ofContext(Flux<T> source) {
    return new PaceOperator<>(source, context -> context.getOrDefault(Pace.class, null));
  }
}
