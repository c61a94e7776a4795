package io.arrowflux.value;

/** IEEE 754 half precision, which the JDK converts only from Java 20 on. */
public final class Half {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7c00;
  private static final int NAN = 0x7e00;
  private static final int FRACTION_BITS = 10;
  private static final int LEAST_EXPONENT = -14;
  private static final int GREATEST_EXPONENT = 15;

  private Half() {}

  public static float toFloat(short half) {
    int magnitude = half & (SIGN - 1);
    float value;
    if (magnitude >= INFINITY) {
      value = magnitude == INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      // Doublings above the lowest exponent.
      int binades = Math.max(0, (magnitude >> FRACTION_BITS) - 1);
      value =
          Math.scalb(
              (float) (magnitude - (binades << FRACTION_BITS)),
              binades + LEAST_EXPONENT - FRACTION_BITS);
    }
    return half < 0 ? -value : value;
  }

  /** Rounds to the nearest half, ties to even. */
  public static int fromDouble(double value) {
    if (Double.isNaN(value)) {
      return NAN;
    }
    int sign = Double.doubleToRawLongBits(value) < 0 ? SIGN : 0;
    int exponent = Math.max(LEAST_EXPONENT, Math.getExponent(value));
    if (exponent > GREATEST_EXPONENT) {
      return sign | INFINITY;
    }
    int significand = (int) Math.rint(Math.scalb(Math.abs(value), FRACTION_BITS - exponent));
    return sign | (((exponent - LEAST_EXPONENT) << FRACTION_BITS) + significand);
  }
}
