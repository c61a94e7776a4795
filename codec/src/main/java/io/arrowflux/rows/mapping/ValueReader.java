package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.Layouts;
import io.arrowflux.compute.Scalars;
import io.arrowflux.value.Misfit;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Reads the rows of a column that are not null. */
interface ValueReader {
  Object read(Column column, int row, HeapAllowance heap);

  /** As {@link #read}; overridden to read an integer without boxing. */
  default long readLong(Column column, int row, HeapAllowance heap) {
    return ((Number) read(column, row, heap)).longValue();
  }

  /** As {@link #read}; overridden to read a floating-point number without boxing. */
  default double readDouble(Column column, int row, HeapAllowance heap) {
    return ((Number) read(column, row, heap)).doubleValue();
  }

  /** Reads single values, and converts them with the {@code value} package. */
  static ValueReader converting(Class<?> javaType, UnaryOperator<Object> convert) {
    return (column, row, heap) -> {
      Object value = Scalars.get(Layouts.of(column), row);
      try {
        return convert.apply(value);
      } catch (Misfit misfit) {
        throw Mapping.doesNotFit(value, javaType, misfit.suffix());
      }
    };
  }

  static ValueReader natural() {
    return (column, row, heap) -> Objects.requireNonNull(column.get(row));
  }
}
