package io.arrowflux.ipc.framing;

import org.jspecify.annotations.Nullable;

/** Where a decoder takes its messages from. */
public interface MessageSource {
  /** The next message, or null if there is none now. */
  @Nullable Message poll();

  /** After {@link #poll} gave null: whether there will be no more. */
  boolean hasEnded();

  /** After {@link #poll} gave null: the memory held for a message that is not yet whole. */
  long partialBytes();
}
