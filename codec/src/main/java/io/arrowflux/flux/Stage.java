package io.arrowflux.flux;

import org.jspecify.annotations.Nullable;

/** A step from inputs to outputs, which {@link StageOperator} calls serially. */
interface Stage<I, O> {
  /** Takes an input, once {@link #poll} gave null. If it throws, earlier outputs still go out. */
  void accept(I input);

  /** The inputs are complete. */
  default void finish() {}

  /** The inputs failed. What {@link #poll} still gives is delivered before the error. */
  default void fail() {}

  @Nullable O poll();

  /**
   * After {@link #poll} gave null: whether outputs are being made elsewhere, which will wake it.
   */
  default boolean isBusy() {
    return false;
  }

  /** After {@link #poll} gave null: whether it wants a further input. */
  default boolean hasRoom() {
    return true;
  }

  /** The subscription is over. */
  default void close() {}
}
