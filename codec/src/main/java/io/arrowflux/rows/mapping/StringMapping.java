package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Strings, as plain text or marked as JSON. */
record StringMapping(Metadata metadata) implements Mapping {
  static long bytesOf(String text) {
    return (long) Integer.BYTES + text.length();
  }

  static String read(Column column, int row, HeapAllowance heap) {
    String text = Objects.requireNonNull(column.getString(row));
    heap.spend(text.length());
    return text;
  }

  @Override
  public DataType type() {
    return DataType.UTF8;
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    column.appendString((String) value);
    return bytesOf((String) value);
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    return field.type() instanceof DataType.Utf8 ? StringMapping::read : null;
  }
}
