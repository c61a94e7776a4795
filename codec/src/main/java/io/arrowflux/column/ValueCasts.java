package io.arrowflux.column;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;

/** Casts between types that have no children. A value is kept exactly, or refused. */
final class ValueCasts {
  /** A peer may declare any scale, and ten to its power takes any time to work out. */
  private static final int LARGEST_SCALE = 1000;

  private ValueCasts() {}

  static RowCast of(DataType from, DataType to) {
    RowCast cast;
    if (isNumber(from) && isNumber(to)) {
      cast = numbers(from, to);
    } else if (isBytes(from) && isBytes(to)) {
      cast = bytes(from, to);
    } else if (from instanceof DataType.Interval && to instanceof DataType.Interval) {
      cast = (source, row, target) -> target.append(source.value(row));
    } else {
      cast = TimeCasts.of(from, to);
    }
    return (source, row, target) -> {
      try {
        cast.append(source, row, target);
      } catch (ArithmeticException | DateTimeException | NumberFormatException e) {
        throw new RowCast.Misfit(source, row, to);
      } catch (ArrowException e) {
        throw e.kind() == MISMATCH ? new RowCast.Misfit(source, row, to) : e;
      }
    };
  }

  static ArrowException never(DataType from, DataType to, String why) {
    return MISMATCH.because("%s cannot be cast to %s%s", from, to, why);
  }

  private static boolean isNumber(DataType type) {
    return type instanceof DataType.Int
        || type instanceof DataType.FloatingPoint
        || (type instanceof DataType.Decimal decimal
            && Math.abs((long) decimal.scale()) <= LARGEST_SCALE);
  }

  private static boolean isBytes(DataType type) {
    return type instanceof DataType.Utf8
        || type instanceof DataType.Binary
        || type instanceof DataType.FixedSizeBinary;
  }

  private static RowCast bytes(DataType from, DataType to) {
    if (from instanceof DataType.FixedSizeBinary && to instanceof DataType.FixedSizeBinary) {
      throw never(from, to, "");
    }
    return (source, row, target) -> target.addBytes(source.bytesOf(row));
  }

  private static RowCast numbers(DataType from, DataType to) {
    boolean longs = from instanceof DataType.Int && !from.equals(DataType.UINT64);
    if (to instanceof DataType.FloatingPoint floats) {
      int bits = floats.bitWidth();
      if (from instanceof DataType.FloatingPoint) {
        return (source, row, target) -> target.appendDouble(narrowed(source.getDouble(row), bits));
      }
      return (source, row, target) ->
          target.appendDouble(
              longs && source.getLong(row) == (int) source.getLong(row)
                  ? narrowed((double) source.getLong(row), bits)
                  : nearest(exact(source, row), bits));
    } else if (to instanceof DataType.Decimal) {
      return (source, row, target) -> target.append(exact(source, row));
    } else if (longs) {
      return (source, row, target) -> target.appendLong(source.getLong(row));
    }
    return (source, row, target) -> target.append(exact(source, row).toBigIntegerExact());
  }

  /** A fraction in floating point stands for the digits that it prints as, such as 0.1. */
  private static BigDecimal exact(Column source, int row) {
    Object value = source.value(row);
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof BigInteger big) {
      return new BigDecimal(big);
    } else if (source instanceof FloatColumn) {
      double number = source.getDouble(row);
      return number == Math.rint(number)
          ? new BigDecimal(number)
          : new BigDecimal(value.toString());
    }
    return BigDecimal.valueOf(((Number) value).longValue());
  }

  private static double nearest(BigDecimal value, int bits) {
    double nearest = rounded(bits == Double.SIZE ? value.doubleValue() : value.floatValue(), bits);
    String printed =
        bits == Double.SIZE ? Double.toString(nearest) : Float.toString((float) nearest);
    require(
        new BigDecimal(nearest).compareTo(value) == 0
            || (nearest != Math.rint(nearest) && new BigDecimal(printed).compareTo(value) == 0));
    return nearest;
  }

  private static double narrowed(double value, int bits) {
    require(Double.isNaN(value) || rounded(value, bits) == value);
    return value;
  }

  private static double rounded(double value, int bits) {
    if (bits == Double.SIZE) {
      return value;
    }
    return bits == Float.SIZE ? (float) value : Half.toFloat((short) Half.fromDouble(value));
  }

  private static void require(boolean keepsItsDigits) {
    if (!keepsItsDigits) {
      throw new ArithmeticException();
    }
  }
}
