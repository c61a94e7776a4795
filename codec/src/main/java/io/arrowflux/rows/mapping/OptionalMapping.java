package io.arrowflux.rows.mapping;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Optional and its three primitive kinds. A column holds their content, or null if empty. */
record OptionalMapping(Class<?> javaType, Mapping content) implements Mapping {
  private static final Map<Class<?>, Object> EMPTY =
      Map.of(
          Optional.class, Optional.empty(),
          OptionalInt.class, OptionalInt.empty(),
          OptionalLong.class, OptionalLong.empty(),
          OptionalDouble.class, OptionalDouble.empty());

  /** Null, unless the type is one of the optionals. */
  static @Nullable Object emptyOf(Class<?> type) {
    return EMPTY.get(type);
  }

  @Override
  public DataType type() {
    return content.type();
  }

  @Override
  public Metadata metadata() {
    return content.metadata();
  }

  @Override
  public @Nullable Object absent() {
    return emptyOf(javaType);
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    if (value instanceof Optional<?> optional && optional.isPresent()) {
      return content.append(column, optional.get());
    } else if (value instanceof OptionalInt optional && optional.isPresent()) {
      column.appendLong(optional.getAsInt());
    } else if (value instanceof OptionalLong optional && optional.isPresent()) {
      column.appendLong(optional.getAsLong());
    } else if (value instanceof OptionalDouble optional && optional.isPresent()) {
      column.appendDouble(optional.getAsDouble());
    } else {
      column.appendNull();
    }
    return Long.BYTES;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    ValueReader values = content.reader(field);
    if (values == null) {
      return null;
    } else if (javaType == OptionalInt.class) {
      return (column, row, heap) -> OptionalInt.of((int) values.readLong(column, row, heap));
    } else if (javaType == OptionalLong.class) {
      return (column, row, heap) -> OptionalLong.of(values.readLong(column, row, heap));
    } else if (javaType == OptionalDouble.class) {
      return (column, row, heap) -> OptionalDouble.of(values.readDouble(column, row, heap));
    }
    return (column, row, heap) -> Optional.of(values.read(column, row, heap));
  }

  @Override
  public String advice(DataType found) {
    return content.advice(found);
  }
}
