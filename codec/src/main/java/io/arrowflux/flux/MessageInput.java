package io.arrowflux.flux;

import io.arrowflux.ipc.framing.Message;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;

/**
 * Turns what a source emits into messages. The source's thread offers, and the drain loop polls.
 * One item is offered at a time, and only after a poll gave null.
 */
interface MessageInput<I> {
  /** Receives the subscription that the items will come from. */
  default void onSubscribe(Subscription subscription) {}

  /**
   * Takes an item, whose memory may be reused after this call. Running {@code progress} lets the
   * drain loop consume the messages framed so far.
   */
  void offer(I item, Runnable progress);

  /** The next message, or null if there is none now. */
  @Nullable Message poll();

  /** After {@link #poll} gave null: whether it has input left, for which memory was refused. */
  default boolean awaitsMemory() {
    return false;
  }

  /** Once the source is complete and all is polled: each remaining message, then null. */
  @Nullable Message pollAfterEnd();

  /** The memory held for what is not yet a message. */
  default long partialBytes() {
    return 0;
  }
}
