package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;

/** A page's bytes, read front to back. Reading past their end is an error. */
final class PageInput {
  private final Bytes bytes;
  private int at;

  PageInput(Bytes bytes) {
    this.bytes = bytes;
  }

  static ArrowException tooShort() {
    return ArrowException.Kind.MALFORMED.because("a page ends before its values do");
  }

  int remaining() {
    return bytes.length() - at;
  }

  Bytes take(long count) {
    if (count < 0 || count > remaining()) {
      throw tooShort();
    }
    at += (int) count;
    return bytes.slice(at - (int) count, (int) count);
  }

  Bytes peekRest() {
    return bytes.slice(at, remaining());
  }

  Bytes rest() {
    return take(remaining());
  }

  /** Reads a length of four bytes, and returns that many of the following bytes. */
  Bytes sized() {
    return take(take(Integer.BYTES).getInt(0));
  }

  int unsignedByte() {
    if (at == bytes.length()) {
      throw tooShort();
    }
    return Byte.toUnsignedInt(bytes.getByte(at++));
  }

  long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = unsignedByte();
      value |= (next & 0x7fL) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw ArrowException.Kind.MALFORMED.because("a number in a page has no end");
  }

  long zigzag() {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }
}
