package io.arrowflux.column;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Floating-point numbers of 2, 4 or 8 bytes. */
final class FloatColumn extends FixedWidthColumn {
  FloatColumn(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity, values, width);
  }

  @Override
  public double getDouble(int row) {
    requireValue(row);
    return width == Double.BYTES
        ? Double.longBitsToDouble(values.getLong(row * Double.BYTES))
        : narrow(row);
  }

  @Override
  Object value(int row) {
    if (width == Double.BYTES) {
      return getDouble(row);
    }
    return narrow(row);
  }

  @Override
  float floatAt(int row) {
    return width == Double.BYTES ? super.floatAt(row) : narrow(row);
  }

  private float narrow(int row) {
    return width == Float.BYTES
        ? Float.intBitsToFloat(values.getInt(row * Float.BYTES))
        : Half.toFloat(values.getShort(row * Short.BYTES));
  }

  static final class Builder extends SlotBuilder {
    Builder(Field field) {
      super(field);
    }

    @Override
    public ColumnBuilder appendDouble(double value) {
      switch (width) {
        case Double.BYTES -> values.appendLong(Double.doubleToRawLongBits(value));
        case Float.BYTES -> values.appendInt(Float.floatToRawIntBits((float) value));
        default -> values.appendNumber(Half.fromDouble(value), Short.BYTES);
      }
      return countValue();
    }

    @Override
    public ColumnBuilder appendDoubles(double[] numbers, int from, int count) {
      if (width != Double.BYTES) {
        return super.appendDoubles(numbers, from, count);
      }
      Objects.checkFromIndexSize(from, count, numbers.length);
      values.append(numbers, from, count);
      return countValues(count);
    }

    @Override
    public ColumnBuilder appendFloats(float[] numbers, int from, int count) {
      if (width != Float.BYTES) {
        return super.appendFloats(numbers, from, count);
      }
      Objects.checkFromIndexSize(from, count, numbers.length);
      values.append(numbers, from, count);
      return countValues(count);
    }

    @Override
    void addValue(Object value) {
      if (!(value instanceof Number number)) {
        throw cannotHold(value);
      }
      appendDouble(number.doubleValue());
    }
  }
}
