package io.arrowflux.flux;

import io.arrowflux.ipc.decode.Message;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a source emits into messages. The source's thread offers, and the drain loop polls.
 * One item is offered at a time, and only after a poll gave null.
 */
interface MessageInput<I> {
  /** Takes an item, which may be gone afterwards. {@code progress} lets the loop catch up. */
  void offer(I item, Runnable progress);

  /** The next message, or null if there is none until the next offer. */
  @Nullable Message poll();

  /** Once the source is complete and {@link #poll} gave null: each remaining message, then null. */
  default @Nullable Message pollAfterEnd() {
    return null;
  }

  /** The memory held for what is not yet a message. */
  default long reservedBytes() {
    return 0;
  }

  /** Called before each request to the source, with all the memory that is held. */
  default void beforeRequest(long reservedBytes) {}

  /** For a source that emits messages. */
  static MessageInput<Message> ofMessages() {
    var held = new AtomicReference<@Nullable Message>();
    return new MessageInput<>() {
      @Override
      public void offer(Message message, Runnable progress) {
        held.set(message);
      }

      @Override
      public @Nullable Message poll() {
        return held.getAndSet(null);
      }
    };
  }
}
