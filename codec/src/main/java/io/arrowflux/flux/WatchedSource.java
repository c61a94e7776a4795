package io.arrowflux.flux;

/** A publisher of chunks that wants to know what the decoder holds for it, to guard a server. */
public interface WatchedSource {
  /**
   * Called before each request for a chunk, and with 0 when a message that was reported has become
   * whole. If it throws, decoding fails with that error.
   *
   * @param bytes the heap reserved for a partly received message; 0 exactly between messages
   */
  void decoderHolds(long bytes);
}
