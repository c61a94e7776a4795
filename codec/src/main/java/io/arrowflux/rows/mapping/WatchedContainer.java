package io.arrowflux.rows.mapping;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Calls {@link View#container} once for each class of collection or map, before the first value of
 * that class is written.
 */
final class WatchedContainer implements Mapping {
  private final Mapping container;
  private final ClassValue<Boolean> shown;

  WatchedContainer(Mapping container, View view) {
    this.container = container;
    shown =
        new ClassValue<>() {
          @Override
          protected Boolean computeValue(Class<?> actual) {
            view.container(actual);
            return true;
          }
        };
  }

  @Override
  public DataType type() {
    return container.type();
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    var unused = shown.get(value.getClass());
    return container.append(column, value);
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    return container.reader(field);
  }
}
