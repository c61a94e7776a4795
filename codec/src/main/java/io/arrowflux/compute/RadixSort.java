package io.arrowflux.compute;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A stable sort of rows by signed 64-bit codes, a digit at a time from the lowest. */
final class RadixSort {
  private static final int WIDEST_DIGIT = 12;
  private static final int NARROWEST_DIGIT = 4;

  private RadixSort() {}

  /**
   * {@code codes[i]} belongs to {@code rows[i]}. It overwrites both, and may return either array.
   */
  static int[] sort(int[] rows, long[] codes) {
    long least = Long.MAX_VALUE;
    long differing = 0;
    for (long code : codes) {
      least = code < least ? code : least;
    }
    for (int i = 0; i < codes.length; i++) {
      codes[i] -= least;
      differing |= codes[i];
    }
    if (differing == 0) {
      return rows;
    }
    int lowest = Long.numberOfTrailingZeros(differing);
    int bits = Long.SIZE - Long.numberOfLeadingZeros(differing) - lowest;
    // There are no more counters than rows, so that a few rows do not pay for many counters.
    int widest =
        Math.max(
            NARROWEST_DIGIT,
            Math.min(WIDEST_DIGIT, 31 - Integer.numberOfLeadingZeros(rows.length)));
    int passes = (bits + widest - 1) / widest;
    int digit = (bits + passes - 1) / passes;
    int[] starts = new int[1 << digit];
    int[] from = rows;
    int[] to = new int[rows.length];
    long[] fromCodes = codes;
    long[] toCodes = new long[passes > 1 ? rows.length : 0];
    for (int pass = 0; pass < passes; pass++) {
      int shift = lowest + pass * digit;
      count(fromCodes, shift, starts);
      scatter(from, fromCodes, shift, starts, to, pass + 1 < passes ? toCodes : null);
      int[] spare = from;
      from = to;
      to = spare;
      long[] spareCodes = fromCodes;
      fromCodes = toCodes;
      toCodes = spareCodes;
    }
    return from;
  }

  /** Fills in where the rows of each digit start. */
  private static void count(long[] codes, int shift, int[] starts) {
    Arrays.fill(starts, 0);
    int mask = starts.length - 1;
    for (long code : codes) {
      starts[(int) (code >>> shift) & mask]++;
    }
    for (int digit = 0, start = 0; digit < starts.length; digit++) {
      int size = starts[digit];
      starts[digit] = start;
      start += size;
    }
  }

  private static void scatter(
      int[] rows, long[] codes, int shift, int[] starts, int[] to, long @Nullable [] toCodes) {
    int mask = starts.length - 1;
    for (int i = 0; i < rows.length; i++) {
      int at = starts[(int) (codes[i] >>> shift) & mask]++;
      to[at] = rows[i];
      if (toCodes != null) {
        toCodes[at] = codes[i];
      }
    }
  }
}
