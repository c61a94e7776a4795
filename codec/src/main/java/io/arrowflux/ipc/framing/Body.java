package io.arrowflux.ipc.framing;

import io.arrowflux.memory.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a message's body.
 *
 * @param kept which parts {@code stored} holds; null if it is the whole body
 * @param chargedBytes to be given back when the body is no longer ours
 * @param loan where {@code stored} lies, if that memory will be reused
 */
public record Body(
    Bytes stored, @Nullable KeptRanges kept, long chargedBytes, ArrayPool.@Nullable Loan loan) {
  static final Body EMPTY = shared(Bytes.EMPTY);

  /** A whole body in memory that someone else accounts for. */
  static Body shared(Bytes bytes) {
    return new Body(bytes, null, 0, null);
  }

  /** Bytes at an offset of the body as it was sent. They must have been kept. */
  public Bytes slice(int offset, int length) {
    return stored.slice(kept == null ? offset : kept.locate(offset), length);
  }
}
