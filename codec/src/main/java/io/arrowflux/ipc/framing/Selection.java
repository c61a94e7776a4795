package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.format.MessageTable;
import org.jspecify.annotations.Nullable;

/**
 * What a reader wants of each body. The framer's thread asks, so it must hold no changing state.
 */
public interface Selection {
  Selection ALL = table -> null;

  /** Null for the whole body. */
  @Nullable KeptRanges wantedOf(MessageTable table);
}
