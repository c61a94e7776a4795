package io.arrowflux.memory;

/** Checks any number of overlapping ranges of a buffer for UTF-8 with one pass over the buffer. */
public final class Utf8Ranges {
  private final Bytes bytes;

  /** One bit per byte that is part of no character. */
  private final long[] strays;

  /** How many such bytes come before each word of {@link #strays}. */
  private final int[] straysBefore;

  public Utf8Ranges(Bytes bytes) {
    this.bytes = bytes;
    int end = bytes.length();
    strays = new long[end / Long.SIZE + 1];
    for (int at = Utf8.firstInvalid(bytes, 0, end);
        at < end;
        at = Utf8.firstInvalid(bytes, at + 1, end)) {
      strays[at / Long.SIZE] |= 1L << at;
    }
    straysBefore = new int[strays.length];
    for (int word = 1; word < strays.length; word++) {
      straysBefore[word] = straysBefore[word - 1] + Long.bitCount(strays[word - 1]);
    }
  }

  public boolean isValid(int from, int to) {
    return countStrays(from) == countStrays(to) && !splitsCharacter(from) && !splitsCharacter(to);
  }

  private int countStrays(int before) {
    int word = before / Long.SIZE;
    return straysBefore[word] + Long.bitCount(strays[word] & ((1L << before) - 1));
  }

  private boolean splitsCharacter(int at) {
    return at < bytes.length()
        && Utf8.isContinuation(bytes.getByte(at))
        && (strays[at / Long.SIZE] & (1L << at)) == 0;
  }
}
