package io.arrowflux.memory;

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
    int bit = firstBit + index;
    return (bytes.getByte(bit >>> 3) & (1 << (bit & 7))) != 0;
  }

  public Bitmap from(int index) {
    int bit = firstBit + index;
    return new Bitmap(bytes.slice(bit >>> 3, bytes.length() - (bit >>> 3)), bit & 7);
  }

  /** How many of the first {@code bits} are set. */
  public int countSet(int bits) {
    int set = 0;
    int index = 0;
    for (; index < bits && ((firstBit + index) & 7) != 0; index++) {
      set += get(index) ? 1 : 0;
    }
    for (; index <= bits - Long.SIZE; index += Long.SIZE) {
      set += Long.bitCount(bytes.getLong((firstBit + index) >>> 3));
    }
    for (; index < bits; index++) {
      set += get(index) ? 1 : 0;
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
    byte[] shifted = new byte[length];
    for (int i = 0; i < length; i++) {
      shifted[i] = (byte) eightBits(i * Byte.SIZE);
    }
    if (spareMask != 0) {
      shifted[length - 1] &= (byte) ~spareMask;
    }
    return Bytes.of(shifted);
  }

  /** The eight bits from an index, in the low byte. Those past the end are zero. */
  int eightBits(int index) {
    int bit = firstBit + index;
    int at = bit >>> 3;
    int high = at + 1 < bytes.length() ? bytes.getByte(at + 1) : 0;
    return ((high << Byte.SIZE) | Byte.toUnsignedInt(bytes.getByte(at))) >>> (bit & 7);
  }
}
