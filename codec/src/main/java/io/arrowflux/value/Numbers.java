package io.arrowflux.value;

import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Converts numbers to integers and decimals. A floating-point fraction stands for the digits that
 * it prints as, such as 0.1, and a whole one for its exact value.
 */
public final class Numbers {
  private static final int DIGITS_OF_UINT64 = 20;

  private Numbers() {}

  /** Whether {@code longValue()} gives this number exactly. */
  public static boolean isLong(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  /** The least value of a type. */
  public static long least(DataType.Int type) {
    return type.signed() ? -greatest(type) - 1 : 0;
  }

  /** The greatest value of a type that a long holds. */
  public static long greatest(DataType.Int type) {
    int valueBits = Math.min(Long.SIZE - 1, type.bitWidth() - (type.signed() ? 1 : 0));
    return Long.MAX_VALUE >>> (Long.SIZE - 1 - valueBits);
  }

  /** The value as a type stores it: the upper half of uint64 comes out negative. */
  public static long toInteger(Number value, DataType.Int type, RoundingMode rounding) {
    if (isLong(value)) {
      return inRange(value.longValue(), type);
    } else if (value instanceof Double real && isWholeLong(real)) {
      return inRange(real.longValue(), type);
    }
    BigInteger whole = scaled(toDecimal(value), DIGITS_OF_UINT64, 0, rounding).toBigInteger();
    if (whole.bitLength() < Long.SIZE) {
      return inRange(whole.longValue(), type);
    } else if (whole.bitLength() == Long.SIZE
        && whole.signum() > 0
        && type.equals(DataType.UINT64)) {
      return whole.longValue();
    }
    throw Misfit.outOfRange();
  }

  public static long inRange(long value, DataType.Int type) {
    if (value < least(type) || value > greatest(type)) {
      throw Misfit.outOfRange();
    }
    return value;
  }

  /** Whether {@code (long) value} is exact. */
  public static boolean isWholeLong(double value) {
    return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63;
  }

  /** A number that is whole, of any size. */
  public static BigInteger toBigInteger(Number value) {
    return scaled(toDecimal(value), Integer.MAX_VALUE, 0, RoundingMode.UNNECESSARY).toBigInteger();
  }

  /** A finite number, with all its digits. */
  public static BigDecimal toDecimal(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (isLong(value)) {
      return BigDecimal.valueOf(value.longValue());
    } else if (value instanceof BigInteger big) {
      return new BigDecimal(big);
    } else if (value instanceof Double || value instanceof Float) {
      double real = value.doubleValue();
      if (!Double.isFinite(real)) {
        throw new Misfit("it is not finite");
      }
      return real == Math.rint(real) ? new BigDecimal(real) : Floats.digits(value);
    }
    return toDecimal(Texts.number(value.toString()));
  }

  /** The value at a type's scale. */
  public static BigDecimal toDecimal(Number value, DataType.Decimal type, RoundingMode rounding) {
    return scaled(toDecimal(value), type.precision(), type.scale(), rounding);
  }

  /** Magnitudes are compared first, since computing ten to a huge power would take far too long. */
  private static BigDecimal scaled(
      BigDecimal value, int precision, int scale, RoundingMode rounding) {
    if (value.signum() == 0) {
      return BigDecimal.valueOf(0, scale);
    }
    long digits = (long) value.precision() - value.scale() + scale;
    if (digits > precision) {
      throw Misfit.outOfRange();
    }
    BigDecimal near = digits < 0 ? BigDecimal.valueOf(value.signum(), scale + 2) : value;
    BigDecimal rounded;
    try {
      rounded = near.setScale(scale, rounding);
    } catch (ArithmeticException inexact) {
      throw Misfit.needsRounding();
    }
    if (rounded.precision() > precision) {
      throw Misfit.outOfRange();
    }
    return rounded;
  }
}
