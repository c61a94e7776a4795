package io.arrowflux.flux;

import io.arrowflux.ipc.framing.Guard;

/** A publisher of chunks that wants to know what the decoder holds for it, to guard a server. */
public interface WatchedSource {
  /**
   * Called before each request for a chunk, and with 0 when a message that was reported has become
   * whole. If it throws, decoding fails with that error.
   *
   * @param bytes the heap reserved for a partly received message; 0 exactly between messages
   */
  void decoderHolds(long bytes);

  default Guard asGuard() {
    return new Guard() {
      @Override
      public void holdsPartial(long bytes) {
        if (bytes == 0) {
          decoderHolds(0);
        }
      }

      @Override
      public void awaitInput(long partialBytes) {
        decoderHolds(partialBytes);
      }
    };
  }
}
