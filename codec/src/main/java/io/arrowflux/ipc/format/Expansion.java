package io.arrowflux.ipc.format;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;
import io.arrowflux.ipc.DecodeOptions;

/**
 * Limits what a FlatBuffer may expand to. References can share a target, so a few hundred bytes can
 * describe billions of fields; this allows about twice what the bytes could hold unshared.
 *
 * <p>Objects are also larger than the bytes that describe them, so their memory is counted too.
 */
final class Expansion {
  /** Roughly the fewest bytes that a field or a key-value pair takes. */
  private static final int TABLE_BYTES = 32;

  // Roughly the memory that each takes once read.
  private static final int TABLE_MEMORY = 64;
  private static final int DICTIONARY_MEMORY = 256;

  private static final int FREE_BYTES = 16 << 10;

  private final int size;
  private final DecodeOptions options;
  private long left;
  private long memory = -FREE_BYTES;

  Expansion(int size, DecodeOptions options) {
    this.size = size;
    this.options = options;
    left = 2L * size + FREE_BYTES;
  }

  void addTable() {
    add(TABLE_BYTES, TABLE_MEMORY);
  }

  void addDictionary() {
    add(0, DICTIONARY_MEMORY);
  }

  byte[] readText(FlatReader reader, int table, int slot) {
    int length = reader.vectorLength(reader.getRef(table, slot));
    add(length, length);
    return reader.getStringBytes(table, slot);
  }

  private void add(int bytes, int memoryBytes) {
    left -= bytes;
    if (left < 0) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "through shared references, %d bytes of metadata describe far more fields or text than they could hold",
          size);
    }
    memory += memoryBytes;
    Limits.checkParsedMetadata(memory, options);
  }
}
