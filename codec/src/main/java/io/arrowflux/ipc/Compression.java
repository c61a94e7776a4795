package io.arrowflux.ipc;

import io.arrowflux.compression.Codec;

/** How the encoder compresses each buffer. The decoder reads all of these without being told. */
public enum Compression {
  /** No compression. */
  NONE,
  /** LZ4 frames: fast. */
  LZ4,
  /** Zstandard: smaller. Needs zstd-jni, which is a dependency unless excluded. */
  ZSTD;

  /** Whether the library that this codec needs is there. */
  public boolean isAvailable() {
    return this != ZSTD || Codec.ZSTD.isAvailable();
  }
}
