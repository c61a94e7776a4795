package io.arrowflux.rows;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/** Booleans. */
record BooleanMapping() implements Mapping {
  @Override
  public DataType type() {
    return DataType.BOOL;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    return found instanceof DataType.Bool ? (column, row, heap) -> column.getBoolean(row) : null;
  }
}
