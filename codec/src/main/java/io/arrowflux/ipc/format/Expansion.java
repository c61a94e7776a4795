package io.arrowflux.ipc.format;

import io.arrowflux.error.ArrowException;
import io.arrowflux.flatbuf.FlatReader;

/**
 * Limits what a FlatBuffer may expand to. References can share a target, so a few hundred bytes can
 * describe billions of fields; this allows about twice what the bytes could hold unshared.
 */
final class Expansion {
  /** Roughly the fewest bytes that a field or a key-value pair takes. */
  private static final int TABLE_BYTES = 32;

  private static final int FREE_BYTES = 16 << 10;

  private final int size;
  private long left;

  Expansion(int size) {
    this.size = size;
    left = 2L * size + FREE_BYTES;
  }

  void addTable() {
    add(TABLE_BYTES);
  }

  byte[] readText(FlatReader reader, int table, int slot) {
    add(reader.vectorLength(reader.getRef(table, slot)));
    return reader.getStringBytes(table, slot);
  }

  void add(long bytes) {
    left -= bytes;
    if (left < 0) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "through shared references, %d bytes of metadata describe far more fields or text than they could hold",
          size);
    }
  }
}
