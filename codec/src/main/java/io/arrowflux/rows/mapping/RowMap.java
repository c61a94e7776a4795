package io.arrowflux.rows.mapping;

import io.arrowflux.schema.Schema;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row's values by name, in order and unmodifiable. All rows share the schema as their keys. */
final class RowMap extends AbstractMap<String, @Nullable Object> {
  private final Schema names;
  private final @Nullable Object[] values;

  RowMap(Schema names, @Nullable Object[] values) {
    this.names = names;
    this.values = values;
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return key instanceof String name && names.contains(name);
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    return key instanceof String name && names.contains(name) ? values[names.indexOf(name)] : null;
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return values.length;
      }

      @Override
      public Iterator<Entry<String, @Nullable Object>> iterator() {
        return IntStream.range(0, values.length).mapToObj(RowMap.this::entry).iterator();
      }
    };
  }

  private Entry<String, @Nullable Object> entry(int index) {
    return new SimpleImmutableEntry<>(names.field(index).name(), values[index]);
  }
}
