package io.arrowflux.rows.mapping;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Booleans, written as bits or as the {@code arrow.bool8} extension, and read from either. */
record BooleanMapping(boolean bytes) implements Mapping {
  @Override
  public DataType type() {
    return bytes ? Extension.BOOL8.storage() : DataType.BOOL;
  }

  @Override
  public Metadata metadata() {
    return bytes ? Extension.BOOL8.field("").metadata() : Metadata.EMPTY;
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    if (bytes) {
      column.appendLong((Boolean) value ? 1 : 0);
    } else {
      column.appendBoolean((Boolean) value);
    }
    return 1;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    if (field.type() instanceof DataType.Bool) {
      return (column, row, heap) -> column.getBoolean(row);
    }
    return field.extension().equals(Optional.of(Extension.BOOL8))
        ? (column, row, heap) -> column.getLong(row) != 0
        : null;
  }
}
