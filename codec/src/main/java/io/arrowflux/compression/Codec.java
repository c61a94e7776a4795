package io.arrowflux.compression;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;

/** Compresses one buffer at a time. Implementations keep no state, and any thread may call them. */
public interface Codec {
  Codec LZ4 = new Lz4Codec();
  Codec ZSTD = new ZstdCodec();

  /** Whether the library that it needs is there. */
  boolean isAvailable();

  /** False until a first use, which may block on loading a library, has finished. */
  boolean isLoaded();

  Bytes compress(Bytes input);

  /** The most bytes that one compressed byte can stand for. */
  int greatestRatio();

  /**
   * Fills {@code output} exactly.
   *
   * @throws ArrowException if the input is corrupt, or has another length
   */
  void decompress(Bytes input, byte[] output);

  static ArrowException wrongLength(String codec, int announced, String actual) {
    return ArrowException.Kind.MALFORMED.because(
        "a buffer announces an uncompressed length of %d bytes, but its %s frame holds %s",
        announced, codec, actual);
  }
}
