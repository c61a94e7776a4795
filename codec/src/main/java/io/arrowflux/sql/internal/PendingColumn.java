package io.arrowflux.sql.internal;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values of one column that were read for the next batch. */
public final class PendingColumn {
  private final DataType type;
  private final UnaryOperator<Object> conversion;
  private final ColumnBuilder builder;

  /** Kept because a nested value that fails half way spoils the builder for those before it. */
  private final @Nullable List<@Nullable Object> nested;

  PendingColumn(DataType type, UnaryOperator<Object> conversion) {
    this.type = type;
    this.conversion = conversion;
    builder = ColumnBuilder.of(type);
    nested = ResultColumn.isNested(type) ? new ArrayList<>() : null;
  }

  /** For values that need no conversion and no box. */
  public ColumnBuilder builder() {
    return builder;
  }

  /** Appends a value as a driver gave it, and returns about how many bytes it takes. */
  public long append(@Nullable Object given) {
    Object value = given == null ? null : conversion.apply(given);
    builder.append(value);
    if (nested != null) {
      nested.add(value);
    }
    return sizeOf(value);
  }

  Column build() {
    return builder.build();
  }

  /** The rows before one that failed in this column or another. */
  Column buildFirst(int rows) {
    return (nested == null ? build() : Column.of(type, nested.toArray())).slice(0, rows);
  }

  private static long sizeOf(@Nullable Object value) {
    long size = Long.BYTES;
    if (value instanceof String text) {
      size += text.length();
    } else if (value instanceof byte[] bytes) {
      size += bytes.length;
    } else if (value instanceof ArrayList<?> elements) {
      for (Object element : elements) {
        size += sizeOf(element);
      }
    } else if (value instanceof LinkedHashMap<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        size += sizeOf(entry.getKey()) + sizeOf(entry.getValue());
      }
    }
    return size;
  }
}
