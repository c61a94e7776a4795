package io.arrowflux.text;

/** Looks at eight bytes of a text at once. */
final class Words {
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_BITS = 0x7f * ONES;

  private Words() {}

  /** The highest bit of each byte that equals an ASCII character. */
  static long matches(long word, int character) {
    long others = word ^ (ONES * character);
    return ~(((others & LOW_BITS) + LOW_BITS) | others | LOW_BITS);
  }

  /** The same for any of four characters, in half the steps of four calls. */
  static long matches(long word, int first, int second, int third, int fourth) {
    long low = word & LOW_BITS;
    long others =
        ((low ^ (ONES * first)) + LOW_BITS)
            & ((low ^ (ONES * second)) + LOW_BITS)
            & ((low ^ (ONES * third)) + LOW_BITS)
            & ((low ^ (ONES * fourth)) + LOW_BITS);
    return ~(others | word | LOW_BITS);
  }

  /** Packs the highest bits of the eight bytes into the lowest eight bits. */
  static long packed(long highestBits) {
    return (highestBits * 0x0002_0408_1020_4081L) >>> 56;
  }
}
