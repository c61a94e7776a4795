package io.arrowflux.rows;

import io.arrowflux.column.Column;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Integers, read from any number that is whole and in range: JavaScript and pandas write them as
 * floating point, and SQL sums them into decimals.
 */
record IntegerMapping(Class<?> javaType, DataType.Int type, LongFunction<Object> box)
    implements Mapping {
  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    if (found instanceof DataType.Int && !found.equals(DataType.UINT64)) {
      return new Reader(this, (column, row) -> column.getLong(row));
    } else if (found instanceof DataType.FloatingPoint) {
      return new Reader(this, (column, row) -> whole(column.getDouble(row)));
    }
    return DecimalMapping.isExact(found)
        ? new Reader(this, (column, row) -> whole(DecimalMapping.exact(column, row)))
        : null;
  }

  private long whole(double value) {
    if (value != Math.rint(value) || value < -0x1p63 || value >= 0x1p63) {
      throw Mapping.doesNotFit(value, javaType);
    }
    return (long) value;
  }

  private long whole(BigDecimal value) {
    try {
      return value.longValueExact();
    } catch (ArithmeticException e) {
      throw Mapping.doesNotFit(value, javaType);
    }
  }

  private interface Longs {
    long get(Column column, int row);
  }

  private record Reader(IntegerMapping mapping, Longs longs) implements ValueReader {
    @Override
    public Object read(Column column, int row, HeapAllowance heap) {
      return mapping.box.apply(readLong(column, row, heap));
    }

    @Override
    public long readLong(Column column, int row, HeapAllowance heap) {
      long value = longs.get(column, row);
      int spareBits = Long.SIZE - mapping.type.bitWidth();
      if ((value << spareBits) >> spareBits != value) {
        throw Mapping.doesNotFit(value, mapping.javaType);
      }
      return value;
    }
  }
}
