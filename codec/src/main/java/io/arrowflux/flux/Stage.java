package io.arrowflux.flux;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A step from inputs to outputs, which {@link StageOperator} calls serially. */
public interface Stage<I, O> {
  /** Takes an input. If it throws, earlier outputs still go out. */
  void accept(I input);

  /** Takes the first of some inputs, or more of them, and returns how many. */
  @SuppressWarnings("unchecked") // the operator gives no others
  default int accept(Object[] inputs, int from, int count) {
    accept((I) inputs[from]);
    return 1;
  }

  /**
   * What must see each input before the source's {@code onNext} returns, if anything. Unlike the
   * other methods, it may run while another thread is calling the stage.
   */
  default @Nullable Consumer<I> onArrival() {
    return null;
  }

  /** The inputs are complete. */
  default void finish() {}

  /** The inputs failed. What {@link #poll} still gives is delivered before the error. */
  default void fail() {}

  /** An output that is not {@code wanted} yet is kept until it is. */
  @Nullable O poll(boolean wanted);

  /**
   * After {@link #poll} returned an output: the next output, if it is already made and must be
   * delivered whatever happens next.
   */
  default @Nullable O pollReady() {
    return null;
  }

  /** After {@link #poll} gave null: whether outputs are still to come without further input. */
  default boolean isBusy() {
    return false;
  }

  /** After {@link #poll} gave null: whether to ask for further inputs. */
  default boolean hasRoom(boolean wanted) {
    return wanted;
  }

  /** How many inputs to ask for at once: a power of two. */
  default int prefetch() {
    return 1;
  }

  /**
   * With a prefetch: how many inputs may queue up before the stage must be given them. A wake-up
   * delivers them sooner.
   */
  default int runLength() {
    return 1;
  }

  /** Whether the inputs that have come must wait for an output to go. */
  default boolean isFull() {
    return false;
  }

  /** The subscription is over. */
  default void close() {}
}
