package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** BigDecimal or, if {@code whole}, BigInteger. Both are read from any number. */
record DecimalMapping(DataType type, boolean whole) implements Mapping {

  private static final int BYTES = 16;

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
    if (Kind.of(field.type()) != Kind.NUMBER) {
      return null;
    }
    return whole
        ? ValueReader.converting(BigInteger.class, value -> Numbers.toBigInteger((Number) value))
        : ValueReader.converting(BigDecimal.class, value -> Numbers.toDecimal((Number) value));
  }
}
