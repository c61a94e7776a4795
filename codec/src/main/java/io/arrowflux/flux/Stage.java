package io.arrowflux.flux;

import io.arrowflux.compression.Work;
import org.jspecify.annotations.Nullable;

/** A synchronous step from inputs to outputs, which {@link StageOperator} calls serially. */
interface Stage<I, O> {
  /** Takes an input, once {@link #poll} gave null. The work is done before the next call. */
  @Nullable Work accept(I input);

  /** The inputs are complete. */
  default @Nullable Work finish() {
    return null;
  }

  /** The inputs failed. What {@link #poll} still gives is delivered before the error. */
  default void fail() {}

  @Nullable O poll();

  /** The subscription is over. */
  default void close() {}
}
