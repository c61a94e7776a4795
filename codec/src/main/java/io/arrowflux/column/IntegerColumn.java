package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.BigInteger;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Integers, and the temporal types that count units: date, time, timestamp and duration. */
final class IntegerColumn extends FixedWidthColumn {
  private final boolean unsigned;

  IntegerColumn(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity, values, width);
    unsigned = isUnsigned(type);
  }

  private static boolean isUnsigned(DataType type) {
    return type instanceof DataType.Int integer && !integer.signed();
  }

  @Override
  public long getLong(int row) {
    requireValue(row);
    long value = bits(row);
    if (unsigned && value < 0) {
      throw ArrowException.Kind.MISMATCH.because(
          "%s in row %d does not fit a long; use getUnsignedLong or get",
          Long.toUnsignedString(value), row);
    }
    return value;
  }

  @Override
  public long getUnsignedLong(int row) {
    if (!unsigned) {
      return super.getUnsignedLong(row);
    }
    requireValue(row);
    return bits(row);
  }

  boolean isSigned(int wantedWidth) {
    return width == wantedWidth && !unsigned;
  }

  /** A slot, null or not. Of unsigned types, only uint64 can come out negative. */
  long bits(int row) {
    if (width == Long.BYTES) {
      return values.getLong(row * Long.BYTES);
    }
    long signed =
        width == Integer.BYTES
            ? values.getInt(row * Integer.BYTES)
            : values.getSigned(row * width, width);
    return unsigned ? signed & ((1L << (width * Byte.SIZE)) - 1) : signed;
  }

  @Override
  Object value(int row) {
    long value = bits(row);
    if (!(type instanceof DataType.Int)) {
      return Temporals.fromCount(type, value);
    } else if (width < Integer.BYTES || (width == Integer.BYTES && !unsigned)) {
      return (int) value;
    } else if (width == Long.BYTES && unsigned) {
      return new BigInteger(Long.toUnsignedString(value));
    }
    return value;
  }

  @Override
  void checkValues() {
    if (!Temporals.hasInvalidCounts(type)) {
      return;
    }
    for (int row = 0; row < length; row++) {
      if (isValid(row) && !Temporals.isValidCount(type, bits(row))) {
        throw ArrowException.Kind.MALFORMED.because(
            "%d in row %d is not a valid %s", bits(row), row, type);
      }
    }
  }

  static final class Builder extends SlotBuilder {
    private final long least;
    private final long most;
    private final boolean hasInvalidCounts;

    Builder(Field field) {
      super(field);
      boolean unsigned = isUnsigned(field.type());
      int valueBits = Math.min(Long.SIZE - 1, width * Byte.SIZE - (unsigned ? 0 : 1));
      most = Long.MAX_VALUE >>> (Long.SIZE - 1 - valueBits);
      least = unsigned ? 0 : -most - 1;
      hasInvalidCounts = Temporals.hasInvalidCounts(field.type());
    }

    @Override
    public ColumnBuilder appendLong(long value) {
      if (value < least
          || value > most
          || (hasInvalidCounts && !Temporals.isValidCount(field.type(), value))) {
        throw cannotHold(value);
      }
      values.appendNumber(value, width);
      return countValue();
    }

    @Override
    public ColumnBuilder appendLongs(long[] numbers, int from, int count) {
      if (!takesAll(Long.BYTES)) {
        return super.appendLongs(numbers, from, count);
      }
      Objects.checkFromIndexSize(from, count, numbers.length);
      values.append(numbers, from, count);
      return countValues(count);
    }

    @Override
    public ColumnBuilder appendInts(int[] numbers, int from, int count) {
      if (!takesAll(Integer.BYTES)) {
        return super.appendInts(numbers, from, count);
      }
      Objects.checkFromIndexSize(from, count, numbers.length);
      values.append(numbers, from, count);
      return countValues(count);
    }

    /** Whether every signed integer of a width is a value, and lies as it does in an array. */
    private boolean takesAll(int signedWidth) {
      return width == signedWidth && least < 0 && !hasInvalidCounts;
    }

    @Override
    void addValue(Object value) {
      if (value instanceof Long
          || value instanceof Integer
          || value instanceof Short
          || value instanceof Byte) {
        appendLong(((Number) value).longValue());
      } else if (value instanceof BigInteger big) {
        addBig(big);
      } else {
        addTemporal(value);
      }
    }

    private void addBig(BigInteger value) {
      if (value.bitLength() < Long.SIZE) {
        appendLong(value.longValue());
      } else if (value.bitLength() == Long.SIZE
          && value.signum() > 0
          && field.type().equals(DataType.UINT64)) {
        values.appendLong(value.longValue());
        countValue();
      } else {
        throw cannotHold(value);
      }
    }

    private void addTemporal(Object value) {
      try {
        OptionalLong count = Temporals.toCount(field.type(), value);
        if (count.isEmpty()) {
          throw cannotHold(value);
        }
        appendLong(count.getAsLong());
      } catch (ArithmeticException e) {
        throw cannotHold(value.toString(), ": it is out of range, or finer than the unit");
      }
    }
  }
}
