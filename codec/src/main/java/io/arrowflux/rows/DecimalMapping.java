package io.arrowflux.rows;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** BigDecimal or, if {@code whole}, BigInteger. Both are read from any number. */
record DecimalMapping(DataType type, boolean whole) implements Mapping {
  /** A peer may declare any scale, and ten to its power takes any time to work out. */
  private static final int LARGEST_SCALE = 1000;

  private static final int BYTES = 16;

  static boolean isExact(DataType found) {
    return found instanceof DataType.Int
        || (found instanceof DataType.Decimal decimal
            && Math.abs((long) decimal.scale()) <= LARGEST_SCALE);
  }

  /** The value of an integer or a decimal. */
  static BigDecimal exact(Column column, int row) {
    Object value = Objects.requireNonNull(column.get(row));
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    return value instanceof BigInteger big
        ? new BigDecimal(big)
        : BigDecimal.valueOf(((Number) value).longValue());
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    try {
      column.append(value);
      return BYTES;
    } catch (ArrowException e) {
      throw MISMATCH.because(
          "%s cannot hold %s; round it, or set precision and scale with @ArrowField", type, value);
    }
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    if (found instanceof DataType.FloatingPoint) {
      return ValueReader.converting(Number.class, value -> converted(shortest(value)));
    }
    return isExact(found) ? (column, row, heap) -> converted(exact(column, row)) : null;
  }

  private BigDecimal shortest(Number value) {
    if (!Double.isFinite(value.doubleValue())) {
      throw Mapping.doesNotFit(value, whole ? BigInteger.class : BigDecimal.class);
    }
    return whole ? new BigDecimal(value.doubleValue()) : new BigDecimal(value.toString());
  }

  private Object converted(BigDecimal value) {
    try {
      return whole ? value.toBigIntegerExact() : value;
    } catch (ArithmeticException e) {
      throw Mapping.doesNotFit(value, BigInteger.class);
    }
  }
}
