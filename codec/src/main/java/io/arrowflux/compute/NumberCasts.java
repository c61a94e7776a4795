package io.arrowflux.compute;

import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Gather;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Numbers;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Loops that cast numbers and counts of time without boxing. They handle only values that stay
 * exactly the same. At any other value they return null, and {@link ValueCasts} takes over.
 */
final class NumberCasts {
  private static final int DIGITS_OF_A_LONG = 18;

  private NumberCasts() {}

  static @Nullable Layout cast(FixedLayout column, DataType to) {
    DataType from = column.type;
    if (from.equals(DataType.INT32) && to.equals(DataType.FLOAT64)) {
      return intsAsDoubles(column);
    } else if (from instanceof DataType.FloatingPoint) {
      return ofReals(column, to);
    } else if (from instanceof DataType.Int && to instanceof DataType.FloatingPoint real) {
      return integersAsReals(column, real);
    } else if (isExact(from) && isExact(to)) {
      return exact(column, to);
    }
    return ValueCasts.differInUnit(from, to) ? counts(column, to) : null;
  }

  /** The unscaled values of integers or decimals, with 0 for a null; null if one exceeds a long. */
  static long @Nullable [] unscaled(FixedLayout column) {
    if (column.width <= Long.BYTES) {
      long[] bits = column.allBits();
      return column.type.equals(DataType.UINT64) && !within(bits, 0, Long.MAX_VALUE) ? null : bits;
    }
    long[] low = new long[column.length];
    for (int row = 0; row < low.length; row++) {
      if (column.isValid(row)) {
        if (!column.fitsLong(row)) {
          return null;
        }
        low[row] = column.lowBits(row);
      }
    }
    return low;
  }

  private static Layout intsAsDoubles(FixedLayout column) {
    Bytes source = column.values.onHeap();
    byte[] ints = source.array();
    byte[] doubles = Gather.allocate((long) column.length * Double.BYTES);
    int start = source.start();
    for (int pair = 0, pairs = column.length / 2; pair < pairs; pair++) {
      long both = Bytes.longAt(ints, start + pair * Long.BYTES);
      Bytes.putDouble(doubles, pair * 2 * Double.BYTES, (int) both);
      Bytes.putDouble(
          doubles, pair * 2 * Double.BYTES + Double.BYTES, (int) (both >> Integer.SIZE));
    }
    if (column.length % 2 == 1) {
      Bytes.putDouble(doubles, doubles.length - Double.BYTES, (int) column.bits(column.length - 1));
    }
    return new FixedLayout(
        DataType.FLOAT64, column.length, column.validity, Bytes.of(doubles), Double.BYTES);
  }

  private static @Nullable Layout integersAsReals(FixedLayout column, DataType.FloatingPoint to) {
    long[] values = unscaled(column);
    int bits = to.bitWidth();
    for (int row = 0; values != null && row < values.length; row++) {
      if (!Floats.holds(values[row], bits)) {
        return null;
      }
      values[row] = Floats.toBits((double) values[row], bits);
    }
    return values == null ? null : FixedLayout.of(to, column.validity, values);
  }

  private static @Nullable Layout ofReals(FixedLayout column, DataType to) {
    if (!(to instanceof DataType.FloatingPoint || to instanceof DataType.Int)) {
      return null;
    }
    double[] reals = column.allReals();
    long[] values = new long[reals.length];
    if (to instanceof DataType.FloatingPoint real) {
      for (int row = 0, bits = real.bitWidth(); row < reals.length; row++) {
        if (!Floats.holds(reals[row], bits)) {
          return null;
        }
        values[row] = Floats.toBits(reals[row], bits);
      }
      return FixedLayout.of(to, column.validity, values);
    }
    for (int row = 0; row < reals.length; row++) {
      if (!Numbers.isWholeLong(reals[row])) {
        return null;
      }
      values[row] = (long) reals[row];
    }
    return inRange(column, values, to);
  }

  private static @Nullable Layout exact(FixedLayout column, DataType to) {
    long shift = (long) scaleOf(to) - scaleOf(column.type);
    long[] values = Math.abs(shift) > DIGITS_OF_A_LONG ? null : unscaled(column);
    return values != null
            && scale(values, powerOfTen(Math.max(0, shift)), powerOfTen(Math.max(0, -shift)))
        ? inRange(column, values, to)
        : null;
  }

  private static @Nullable Layout counts(FixedLayout column, DataType to) {
    long fromNanos = Counts.nanosPerCount(column.type);
    long toNanos = Counts.nanosPerCount(to);
    if (fromNanos == toNanos && to instanceof DataType.Timestamp) {
      return new FixedLayout(to, column.length, column.validity, column.values, column.width);
    }
    long[] counts = column.allBits();
    if (!scale(counts, Math.max(1, fromNanos / toNanos), Math.max(1, toNanos / fromNanos))) {
      return null;
    }
    boolean anyCount = to instanceof DataType.Timestamp || to instanceof DataType.Duration;
    for (int row = 0; !anyCount && row < counts.length; row++) {
      if (!Counts.isValid(to, counts[row])) {
        return null;
      }
    }
    return FixedLayout.of(to, column.validity, counts);
  }

  /** Multiplies or divides in place. Returns false at an overflow or a remainder. */
  private static boolean scale(long[] values, long factor, long divisor) {
    if (factor > 1 && !within(values, Long.MIN_VALUE / factor, Long.MAX_VALUE / factor)) {
      return false;
    }
    for (int row = 0; factor > 1 && row < values.length; row++) {
      values[row] *= factor;
    }
    for (int row = 0; divisor > 1 && row < values.length; row++) {
      long quotient = values[row] / divisor;
      if (quotient * divisor != values[row]) {
        return false;
      }
      values[row] = quotient;
    }
    return true;
  }

  private static @Nullable Layout inRange(FixedLayout column, long[] values, DataType to) {
    boolean fits;
    if (to instanceof DataType.Decimal decimal) {
      long limit = powerOfTen(Math.min(DIGITS_OF_A_LONG, decimal.precision())) - 1;
      fits = decimal.precision() > DIGITS_OF_A_LONG || within(values, -limit, limit);
    } else {
      fits = within(values, Numbers.least((DataType.Int) to), Numbers.greatest((DataType.Int) to));
    }
    return fits ? FixedLayout.of(to, column.validity, values) : null;
  }

  private static boolean within(long[] values, long least, long greatest) {
    for (long value : values) {
      if (value < least || value > greatest) {
        return false;
      }
    }
    return true;
  }

  private static boolean isExact(DataType type) {
    return type instanceof DataType.Int || type instanceof DataType.Decimal;
  }

  private static int scaleOf(DataType type) {
    return type instanceof DataType.Decimal decimal ? decimal.scale() : 0;
  }

  private static long powerOfTen(long exponent) {
    return BigInteger.TEN.pow((int) exponent).longValueExact();
  }
}
