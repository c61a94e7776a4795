package io.arrowflux.rows;

import io.arrowflux.schema.DataType;
import org.jspecify.annotations.Nullable;

/** Booleans. */
record BooleanMapping() implements Mapping {
  @Override
  public DataType type() {
    return DataType.BOOL;
  }

  @Override
  public @Nullable ValueReader reader(DataType found) {
    return found instanceof DataType.Bool ? (column, row, budget) -> column.getBoolean(row) : null;
  }
}
