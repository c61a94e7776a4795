package io.arrowflux.ipc.decode;

import io.arrowflux.compression.Work;
import org.jspecify.annotations.Nullable;

/** Makes something of messages, one at a time. */
public interface MessageReader {
  /** Takes a message once {@link #poll} gave null. Any work must be done before the next call. */
  @Nullable Work accept(Message message);

  /** What the messages so far have made, or null. */
  @Nullable Object poll();

  /** A message that was put aside and is due now. It comes before any new one. */
  default @Nullable Message resume() {
    return null;
  }

  /** Adds the memory of messages that were put aside to the framer's, if the limit allows both. */
  default long reserveWith(long framerBytes) {
    return framerBytes;
  }

  /** Hands on each message as it is. */
  static MessageReader frames() {
    return new MessageReader() {
      private @Nullable Message held;

      @Override
      public @Nullable Work accept(Message message) {
        held = message;
        return null;
      }

      @Override
      public @Nullable Object poll() {
        Message message = held;
        held = null;
        return message;
      }
    };
  }
}
