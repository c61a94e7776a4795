package io.arrowflux.rows;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.StructColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Records within records. */
final class StructMapping implements Mapping {
  private static final MethodHandle BUILDER_AT =
      Handles.virtual(ColumnBuilder.class, "child", ColumnBuilder.class, int.class);
  private static final MethodHandle COLUMN_AT =
      Handles.virtual(StructColumn.class, "child", Column.class, int.class);

  private final RecordShape shape;
  private final RecordWriter writer;

  StructMapping(RecordShape shape) {
    this.shape = shape;
    writer = RecordWriter.of(shape, BUILDER_AT);
  }

  @Override
  public DataType type() {
    return new DataType.Struct(shape.fields());
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    long bytes = writer.append(column, value);
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(DataType found) {
    return found instanceof DataType.Struct
        ? RecordReader.of(shape, shape.match(Schema.of(found.children())), COLUMN_AT)::read
        : null;
  }
}
