package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Kind;
import java.math.RoundingMode;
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
    int bits = single ? Float.SIZE : Double.SIZE;
    if (found instanceof DataType.FloatingPoint real && real.bitWidth() <= bits) {
      return new Widening(this);
    }
    return Kind.of(found) == Kind.NUMBER
        ? ValueReader.converting(
            javaType, value -> box(Floats.toFloat((Number) value, bits, RoundingMode.UNNECESSARY)))
        : null;
  }

  private Object box(double value) {
    return single ? (Object) (float) value : (Object) value;
  }

  private record Widening(FloatMapping mapping) implements ValueReader {
    @Override
    public Object read(Column column, int row, HeapAllowance heap) {
      return mapping.box(column.getDouble(row));
    }

    @Override
    public double readDouble(Column column, int row, HeapAllowance heap) {
      return column.getDouble(row);
    }
  }
}
