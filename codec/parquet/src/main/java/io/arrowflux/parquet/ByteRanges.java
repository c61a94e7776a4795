package io.arrowflux.parquet;

import java.nio.ByteBuffer;
import reactor.core.publisher.Mono;

/** A file that is read in parts, such as an object in a store. It must not change meanwhile. */
public interface ByteRanges {
  /** The file's length. */
  Mono<Long> size();

  /**
   * Reads exactly these bytes, into a buffer that must not be reused afterwards. Several reads may
   * be in progress at once.
   */
  Mono<ByteBuffer> read(long offset, int length);

  /** A file that is in memory, and never changes. */
  static ByteRanges of(ByteBuffer file) {
    ByteBuffer bytes = file.slice();
    return new ByteRanges() {
      @Override
      public Mono<Long> size() {
        return Mono.just((long) bytes.remaining());
      }

      @Override
      public Mono<ByteBuffer> read(long offset, int length) {
        return Mono.fromSupplier(() -> bytes.slice((int) offset, length));
      }
    };
  }
}
