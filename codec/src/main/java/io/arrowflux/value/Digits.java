package io.arrowflux.value;

import java.util.stream.DoubleStream;

/** Reads the commonest numbers straight from characters. Any other is left to {@link Texts}. */
public final class Digits {
  /** What {@link #whole} returns for a text that it leaves to {@link Texts}. */
  public static final long LEFT = Long.MIN_VALUE;

  private static final int DIGITS_OF_A_LONG = 18;

  /**
   * A number of this many digits, and ten to this power, are both exact doubles. Dividing one by
   * the other then gives the nearest double.
   */
  private static final int SAFE_DOUBLE_DIGITS = 15;

  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(SAFE_DOUBLE_DIGITS + 1).toArray();

  private static final long ZEROS = 0x3030_3030_3030_3030L;

  private Digits() {}

  /**
   * The number that the first 1 to 8 bytes of a word spell, with no loop. It is -1 unless all are
   * digits.
   */
  public static long ofWord(long word, int count) {
    long digits = (word ^ ZEROS) << (Long.SIZE - count * Byte.SIZE);
    if (((digits | (digits + 0x0606_0606_0606_0606L)) & 0xf0f0_f0f0_f0f0_f0f0L) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff_00ff_00ff_00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_ffff_0000_ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffff_ffffL;
  }

  /** The double nearest to up to 15 digits, of which so many follow the decimal mark. */
  public static double scaled(long digits, int scale) {
    return (double) digits / POWERS[scale];
  }

  /** Up to 18 digits with no leading zero, maybe after a minus. */
  public static long whole(char[] text, int from, int length) {
    int end = from + length;
    int first = length > 0 && text[from] == '-' ? from + 1 : from;
    if (first == end || end - first > DIGITS_OF_A_LONG || (text[first] == '0' && length > 1)) {
      return LEFT;
    }
    long value = 0;
    for (int at = first; at < end; at++) {
      int digit = text[at] - '0';
      if (digit < 0 || digit > 9) {
        return LEFT;
      }
      value = value * 10 + digit;
    }
    return first > from ? -value : value;
  }

  /**
   * Up to 15 digits with no needless leading zero, maybe with a minus and a decimal mark. It is NaN
   * for any other text.
   */
  public static double real(char[] text, int from, int length, char mark) {
    int end = from + length;
    int first = length > 0 && text[from] == '-' ? from + 1 : from;
    if (first == end
        || end - first > SAFE_DOUBLE_DIGITS
        || (text[first] == '0' && first + 1 < end && text[first + 1] != mark)) {
      return Double.NaN;
    }
    long digits = 0;
    int scale = 0;
    for (int at = first; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (text[at] == mark && scale == 0 && at + 1 < end) {
        scale = end - at - 1;
      } else {
        return Double.NaN;
      }
    }
    double value = scaled(digits, scale);
    return first > from ? -value : value;
  }
}
