package io.arrowflux.rows;

import io.arrowflux.column.Column;
import java.util.Objects;
import java.util.function.Function;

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

  /** Reads {@link Column#get natural values} of one class, and converts them. */
  static <N> ValueReader converting(Class<N> natural, Function<N, Object> convert) {
    return (column, row, heap) ->
        convert.apply(natural.cast(Objects.requireNonNull(column.get(row))));
  }

  static ValueReader natural() {
    return (column, row, heap) -> Objects.requireNonNull(column.get(row));
  }
}
