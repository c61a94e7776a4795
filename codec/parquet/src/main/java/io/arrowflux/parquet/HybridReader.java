package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads levels and dictionary indices, which are a mix of runs of one value and groups of packed
 * bits.
 */
final class HybridReader {
  private final PageInput input;
  private final int bitWidth;
  private long left;
  private int repeated;

  /** Null within a run. */
  private @Nullable Bytes packed;

  private long bit;

  HybridReader(Bytes bytes, int bitWidth) {
    if (bitWidth > Integer.SIZE) {
      throw ArrowException.Kind.MALFORMED.because("a page has indices of %d bits", bitWidth);
    }
    input = new PageInput(bytes);
    this.bitWidth = bitWidth;
  }

  static int bitsFor(int greatest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
  }

  void read(int[] target, int from, int count) {
    for (int at = from, end = from + count; at < end; ) {
      if (left == 0) {
        startGroup();
      }
      int step = (int) Math.min(left, end - at);
      if (packed == null) {
        Arrays.fill(target, at, at + step, repeated);
      } else {
        unpack(packed, target, at, step);
      }
      left -= step;
      at += step;
    }
  }

  /** Some writers leave out the padding of the last group. */
  private void startGroup() {
    long header = input.varint();
    left = Math.min(header >>> 1, Integer.MAX_VALUE);
    if ((header & 1) == 0) {
      packed = null;
      repeated = (int) input.take(Bitmap.byteLength(bitWidth)).wordAt(0);
    } else {
      packed = input.take(Math.min(left * bitWidth, input.remaining()));
      left = bitWidth == 0 ? left * Byte.SIZE : (long) packed.length() * Byte.SIZE / bitWidth;
      bit = 0;
    }
  }

  private void unpack(Bytes group, int[] target, int from, int count) {
    byte[] array = group.array();
    long mask = (1L << bitWidth) - 1;
    long next = bit + (long) group.start() * Byte.SIZE;
    boolean roomy = array.length - group.start() - group.length() >= Long.BYTES;
    for (int i = from; i < from + count; i++, next += bitWidth) {
      int at = (int) (next >>> 3);
      long word = roomy ? Bytes.longAt(array, at) : group.wordAt(at - group.start());
      target[i] = (int) (word >>> (next & 7) & mask);
    }
    bit += (long) count * bitWidth;
  }
}
