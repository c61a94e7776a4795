package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Numbers;
import java.math.RoundingMode;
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
    if (Kind.of(found) != Kind.NUMBER) {
      return null;
    }
    ValueReader converted =
        ValueReader.converting(
            javaType,
            value -> box.apply(Numbers.toInteger((Number) value, type, RoundingMode.UNNECESSARY)));
    return found instanceof DataType.Int && !found.equals(DataType.UINT64)
        ? new OfLongs(box, Numbers.least(type), Numbers.greatest(type), converted)
        : converted;
  }

  /**
   * Reads without boxing, and leaves a value that is out of range for {@code converted} to refuse.
   */
  private record OfLongs(LongFunction<Object> box, long least, long greatest, ValueReader converted)
      implements ValueReader {
    @Override
    public Object read(Column column, int row, HeapAllowance heap) {
      return box.apply(readLong(column, row, heap));
    }

    @Override
    public long readLong(Column column, int row, HeapAllowance heap) {
      long value = column.getLong(row);
      return value >= least && value <= greatest ? value : converted.readLong(column, row, heap);
    }
  }
}
