package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.StructColumn;
import io.arrowflux.rows.reflect.Handles;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Nested objects, as structs. A class may write other properties than it reads, so each instance
 * serves only one direction.
 */
record StructMapping(
    RecordShape shape, Binding.@Nullable Writer writer, @Nullable RecordFactory factory)
    implements Mapping {
  private static final MethodHandle BUILDER_AT =
      Handles.virtual(
          MethodHandles.lookup(), ColumnBuilder.class, "child", ColumnBuilder.class, int.class);
  private static final MethodHandle COLUMN_AT =
      Handles.virtual(MethodHandles.lookup(), StructColumn.class, "child", Column.class, int.class);

  static Mapping writing(RecordShape shape, View view) {
    return new StructMapping(shape, RecordWriter.of(shape, view, BUILDER_AT), null);
  }

  static Mapping reading(RecordShape shape) {
    return new StructMapping(shape, null, new RecordFactory(shape));
  }

  @Override
  public DataType type() {
    return new DataType.Struct(shape.fields());
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    long bytes = Objects.requireNonNull(writer).append(column, value);
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    if (factory == null || !(field.type() instanceof DataType.Struct struct)) {
      return null;
    }
    var matches = shape.match(Schema.of(struct.children()));
    return RecordReader.of(factory, matches, COLUMN_AT)::read;
  }
}
