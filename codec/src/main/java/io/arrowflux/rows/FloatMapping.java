package io.arrowflux.rows;

import io.arrowflux.column.Column;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * Floating-point numbers, read from any number that keeps its digits: 0.1 fits a float, whether it
 * comes as a float64 or a decimal, and 0.123456789012 does not.
 */
record FloatMapping(Class<?> javaType, boolean single) implements Mapping {
  @Override
  public DataType type() {
    return single ? DataType.FLOAT32 : DataType.FLOAT64;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    if (found instanceof DataType.FloatingPoint) {
      return new Reader(this);
    }
    return DecimalMapping.isExact(found)
        ? (column, row, heap) -> nearest(DecimalMapping.exact(column, row))
        : null;
  }

  private Object box(double value) {
    if (single) {
      return (float) value;
    }
    return value;
  }

  private Object nearest(BigDecimal value) {
    double nearest = single ? value.floatValue() : value.doubleValue();
    if (!keepsDigits(nearest, value)) {
      throw Mapping.doesNotFit(value, javaType);
    }
    return box(nearest);
  }

  private static boolean keepsDigits(double nearest, BigDecimal value) {
    BigDecimal digits = value.scale() > 0 ? value.stripTrailingZeros() : value;
    return Double.isFinite(nearest)
        && new BigDecimal(nearest, new MathContext(digits.precision())).compareTo(digits) == 0;
  }

  private record Reader(FloatMapping mapping) implements ValueReader {
    @Override
    public Object read(Column column, int row, HeapAllowance heap) {
      return mapping.box(readDouble(column, row, heap));
    }

    @Override
    public double readDouble(Column column, int row, HeapAllowance heap) {
      double value = column.getDouble(row);
      if (mapping.single
          && (float) value != value
          && !Double.isNaN(value)
          && !keepsDigits((float) value, BigDecimal.valueOf(value))) {
        throw Mapping.doesNotFit(value, mapping.javaType);
      }
      return value;
    }
  }
}
