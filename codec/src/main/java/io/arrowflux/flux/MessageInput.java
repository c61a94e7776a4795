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

  /** Called before each request to the source, with what the loop itself has put aside. */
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
