package io.arrowflux.parquet;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;

/**
 * Writes levels and dictionary indices: a run for many equal values, and packed bits for the rest.
 */
final class HybridWriter {
  /** A shorter run saves nothing over its packed bits and the two headers around it. */
  private static final int LEAST_RUN = 16;

  private HybridWriter() {}

  static void write(int[] values, int from, int to, int bitWidth, BytesBuilder out) {
    int unwritten = from;
    // Packed values come in eights, so a run can start only after a multiple of eight.
    for (int at = from; at < to; ) {
      int end = at + 1;
      while (end < to && values[end] == values[at]) {
        end++;
      }
      if (end - at >= LEAST_RUN) {
        pack(values, unwritten, at, bitWidth, out);
        run(values[at], end - at, bitWidth, out);
        unwritten = end;
        at = end;
      } else {
        at += Byte.SIZE;
      }
    }
    pack(values, unwritten, to, bitWidth, out);
  }

  static void run(int value, int count, int bitWidth, BytesBuilder out) {
    varint((long) count << 1, out);
    for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
      out.appendByte(value >>> shift);
    }
  }

  private static void pack(int[] values, int from, int to, int bitWidth, BytesBuilder out) {
    if (from == to) {
      return;
    }
    int groups = Bitmap.byteLength(to - from);
    varint((long) groups << 1 | 1, out);
    byte[] packed = new byte[groups * bitWidth + Long.BYTES];
    long word = 0;
    int bits = 0;
    int at = 0;
    for (int i = from; i < to; i++) {
      word |= (long) values[i] << bits;
      bits += bitWidth;
      if (bits >= Integer.SIZE) {
        Bytes.putInt(packed, at, (int) word);
        at += Integer.BYTES;
        word >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    Bytes.putInt(packed, at, (int) word);
    out.append(Bytes.of(packed, 0, groups * bitWidth));
  }

  private static void varint(long value, BytesBuilder out) {
    long rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.appendByte((int) rest | 0x80);
    }
    out.appendByte((int) rest);
  }
}
