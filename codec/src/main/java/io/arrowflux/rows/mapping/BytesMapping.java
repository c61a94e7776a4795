package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Byte arrays. */
record BytesMapping() implements Mapping {
  @Override
  public DataType type() {
    return DataType.BINARY;
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    column.append(value);
    return (long) Integer.BYTES + ((byte[]) value).length;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    return found instanceof DataType.Binary || found instanceof DataType.FixedSizeBinary
        ? BytesMapping::read
        : null;
  }

  private static Object read(Column column, int row, HeapAllowance heap) {
    byte[] bytes = Objects.requireNonNull(column.getBytes(row));
    heap.spend(bytes.length);
    return bytes;
  }
}
