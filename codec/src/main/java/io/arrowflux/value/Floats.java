package io.arrowflux.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Converts numbers to floating point. A number fits if the float, printed with as many digits,
 * gives the number again: 0.1 fits a float32, and neither 0.123456789012 nor 16777217 does.
 */
public final class Floats {
  // Every decimal of so many digits survives a round trip through the type.
  private static final int SAFE_DOUBLE_DIGITS = 15;
  private static final int SAFE_FLOAT_DIGITS = 6;

  private Floats() {}

  /** The value of a float with so many bits, as a double. */
  public static double toFloat(Number value, int bits, RoundingMode rounding) {
    if (value instanceof Double || value instanceof Float) {
      double real = value.doubleValue();
      if (holds(real, bits)) {
        return real;
      }
      BigDecimal digits = Numbers.isWholeLong(real) ? new BigDecimal(real) : digits(value);
      return fitted(nearest(real, bits), digits, bits, rounding);
    } else if (Numbers.isLong(value) && holds(value.longValue(), bits)) {
      return value.doubleValue();
    }
    BigDecimal exact = Numbers.toDecimal(value);
    double nearest = bits == Float.SIZE ? exact.floatValue() : nearest(exact.doubleValue(), bits);
    return fitted(nearest, exact, bits, rounding);
  }

  /** The nearest float. Only a number beyond the type's range is refused. */
  public static double rounded(double value, int bits) {
    double nearest = nearest(value, bits);
    if (Double.isInfinite(nearest) && !Double.isInfinite(value)) {
      throw Misfit.outOfRange();
    }
    return nearest;
  }

  /** Whether a float of so many bits has exactly this value. */
  public static boolean holds(double value, int bits) {
    return nearest(value, bits) == value || Double.isNaN(value);
  }

  /** Whether a float of so many bits has exactly this value. */
  public static boolean holds(long value, int bits) {
    return (long) nearest((double) value, bits) == value
        && value != Long.MAX_VALUE
        && (bits != Short.SIZE || value != Long.MIN_VALUE);
  }

  /** The bits that a column stores for a value that its width holds. */
  public static long toBits(double value, int bits) {
    if (bits == Double.SIZE) {
      return Double.doubleToRawLongBits(value);
    }
    return bits == Float.SIZE ? Float.floatToRawIntBits((float) value) : Half.fromDouble(value);
  }

  /** The fewest digits that stand for a finite Double or Float. JDK 17 sometimes prints more. */
  static BigDecimal digits(Number value) {
    boolean single = value instanceof Float;
    BigDecimal digits = new BigDecimal(value.toString()).stripTrailingZeros();
    while (digits.precision() > (single ? SAFE_FLOAT_DIGITS : SAFE_DOUBLE_DIGITS)) {
      BigDecimal shorter = printed(value.doubleValue(), digits.precision() - 1);
      if ((single ? shorter.floatValue() : shorter.doubleValue()) != value.doubleValue()) {
        break;
      }
      digits = shorter.stripTrailingZeros();
    }
    return digits;
  }

  private static double fitted(double nearest, BigDecimal value, int bits, RoundingMode rounding) {
    if (Double.isInfinite(nearest)) {
      throw Misfit.outOfRange();
    } else if (keepsDigits(nearest, value)) {
      return nearest;
    }
    int direction =
        switch (rounding) {
          case UNNECESSARY -> throw Misfit.needsRounding();
          case CEILING -> 1;
          case FLOOR -> -1;
          case UP -> value.signum();
          case DOWN -> -value.signum();
          case HALF_UP, HALF_DOWN, HALF_EVEN -> 0;
        };
    return direction != 0 && value.compareTo(new BigDecimal(nearest)) == direction
        ? neighbour(nearest, direction, bits)
        : nearest;
  }

  /**
   * Whether the float keeps all the value's digits. Trailing zeros after the point do not count as
   * digits, but those before the point do.
   */
  private static boolean keepsDigits(double nearest, BigDecimal value) {
    BigDecimal digits = value.stripTrailingZeros();
    int zerosBeforePoint = Math.max(0, Math.min(0, value.scale()) - digits.scale());
    return printed(nearest, digits.precision() + zerosBeforePoint).compareTo(digits) == 0
        || (nearest != 0 && nearest != Math.rint(nearest) && printsAs(nearest, digits));
  }

  /**
   * Whether the JDK prints the float with these digits. Its digits identify the float, but the last
   * digit is not always the nearest.
   */
  private static boolean printsAs(double nearest, BigDecimal digits) {
    return BigDecimal.valueOf(nearest).compareTo(digits) == 0;
  }

  private static BigDecimal printed(double value, int digits) {
    return new BigDecimal(value, new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private static double neighbour(double value, int direction, int bits) {
    double next;
    if (bits == Short.SIZE) {
      int half = Half.fromDouble(value == 0 ? direction * 0.0 : value);
      next = Half.toFloat((short) (half + (value == 0 || (value > 0) == (direction > 0) ? 1 : -1)));
    } else {
      double limit = direction * Double.POSITIVE_INFINITY;
      next =
          bits == Float.SIZE ? Math.nextAfter((float) value, limit) : Math.nextAfter(value, limit);
    }
    if (Double.isInfinite(next)) {
      throw Misfit.outOfRange();
    }
    return next;
  }

  private static double nearest(double value, int bits) {
    if (bits == Double.SIZE) {
      return value;
    }
    return bits == Float.SIZE ? (float) value : Half.toFloat((short) Half.fromDouble(value));
  }
}
