package io.arrowflux.memory;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Bits, least significant first. A slice may start in the middle of a byte. */
public final class Bitmap {
  private final Bytes bytes;
  private final int firstBit;

  public Bitmap(Bytes bytes) {
    this(bytes, 0);
  }

  private Bitmap(Bytes bytes, int firstBit) {
    this.bytes = bytes;
    this.firstBit = firstBit;
  }

  public static int byteLength(int bits) {
    return (bits + 7) >>> 3;
  }

  public boolean get(int index) {
    return bit(index) != 0;
  }

  int bit(int index) {
    int bit = firstBit + index;
    return (bytes.getByte(bit >>> 3) >> (bit & 7)) & 1;
  }

  public Bitmap from(int index) {
    int bit = firstBit + index;
    return new Bitmap(bytes.slice(bit >>> 3, bytes.length() - (bit >>> 3)), bit & 7);
  }

  /** A word whose low {@code count} bits are set, or all 64. The count is above 0. */
  public static long lowBits(int count) {
    return -1L >>> (Long.SIZE - Math.min(count, Long.SIZE));
  }

  /** The 64 bits from an index. Those past the last byte are zero. */
  public long word(int index) {
    int bit = firstBit + index;
    int at = bit >>> 3;
    int left = bytes.length() - at;
    if (left > Long.BYTES) {
      long next = (long) bytes.getByte(at + Long.BYTES) << 1 << (Long.SIZE - 1 - (bit & 7));
      return (bytes.getLong(at) >>> (bit & 7)) | next;
    }
    long word = 0;
    for (int i = 0; i < left; i++) {
      word |= Byte.toUnsignedLong(bytes.getByte(at + i)) << (i * Byte.SIZE);
    }
    return word >>> (bit & 7);
  }

  public void copyTo(int index, boolean[] target, int at, int count) {
    for (int done = 0, left = count; left > 0; left -= Long.SIZE, done += Long.SIZE) {
      long word = word(index + done);
      for (int i = 0, bits = Math.min(left, Long.SIZE); i < bits; i++, word >>>= 1) {
        target[at + done + i] = (word & 1) != 0;
      }
    }
  }

  /** How many of the first {@code bits} are set. */
  public int countSet(int bits) {
    int set = 0;
    for (int left = bits; left > 0; left -= Long.SIZE) {
      set += Long.bitCount(word(bits - left) & lowBits(left));
    }
    return set;
  }

  /** The first {@code bits}, starting on a byte, with zeros in the rest of the last byte. */
  public Bytes toBytes(int bits) {
    int length = byteLength(bits);
    int spareMask = (bits & 7) == 0 ? 0 : (0xff << (bits & 7)) & 0xff;
    if (firstBit == 0 && (spareMask == 0 || (bytes.getByte(length - 1) & spareMask) == 0)) {
      return bytes.slice(0, length);
    }
    var shifted = new BitmapBuilder();
    shifted.reserve(bits);
    shifted.append(this, 0, bits);
    return shifted.build(Finish.SNAPSHOT).bytes;
  }

  public boolean isLeased() {
    return bytes.isLeased();
  }

  /** The bytes that hold the bits, from bit {@link #firstBit} of the first on. */
  public Bytes bytes() {
    return bytes;
  }

  public int firstBit() {
    return firstBit;
  }

  /** Reports the index of each clear bit, relative to {@code from}. */
  public void forEachClear(int from, int count, IntConsumer action) {
    for (int left = count; left > 0; left -= Long.SIZE) {
      int done = count - left;
      for (long clear = ~word(from + done) & lowBits(left); clear != 0; clear &= clear - 1) {
        action.accept(done + Long.numberOfTrailingZeros(clear));
      }
    }
  }

  /** The bits that are set in both. Null stands for all bits set. */
  public static @Nullable Bitmap and(@Nullable Bitmap first, @Nullable Bitmap second, int bits) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    var both = new BitmapBuilder();
    both.reserve(bits);
    for (int left = bits; left > 0; left -= Long.SIZE) {
      both.appendWord(first.word(bits - left) & second.word(bits - left), left);
    }
    return both.build(Finish.SNAPSHOT);
  }

  /** How many words hold so many bits. */
  public static int wordCount(int bits) {
    return (int) ((bits + (Long.SIZE - 1L)) / Long.SIZE);
  }

  public static Bitmap of(long[] words) {
    var bytes = new BytesBuilder();
    bytes.append(words, 0, words.length);
    return new Bitmap(bytes.snapshot());
  }
}
