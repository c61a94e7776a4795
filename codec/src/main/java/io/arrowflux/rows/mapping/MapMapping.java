package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Maps, in order. They are also read from a list of pairs, as Polars writes.
 *
 * @param finish makes the declared kind of map from the entries that were read
 */
record MapMapping(
    Slot key, Slot value, Function<Map<@Nullable Object, @Nullable Object>, Object> finish)
    implements Mapping {
  /** Null, unless the class is a map that can be made. */
  static @Nullable Function<Map<@Nullable Object, @Nullable Object>, Object> maker(
      Class<?> type, boolean frozen) {
    if (!Map.class.isAssignableFrom(type)) {
      return null;
    } else if (type.isAssignableFrom(LinkedHashMap.class)) {
      return frozen && type == Map.class ? Collections::unmodifiableMap : entries -> entries;
    }
    return type.isAssignableFrom(TreeMap.class) ? TreeMap::new : null;
  }

  @Override
  public DataType type() {
    return new DataType.MapOf(
        Field.required("entries", DataType.structOf(key.field(), value.field())), false);
  }

  @Override
  public long append(ColumnBuilder column, Object map) {
    long bytes = Integer.BYTES;
    ColumnBuilder entries = column.child(0);
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
      bytes += key.append(entries.child(0), entry.getKey());
      bytes += value.append(entries.child(1), entry.getValue());
      entries.endValue();
    }
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    Field element = CollectionMapping.elementsOf(found);
    if (element == null
        || !(element.type() instanceof DataType.Struct pair)
        || pair.children().size() != 2) {
      return null;
    }
    boolean valueFirst =
        !(found instanceof DataType.MapOf) && pair.children().get(1).name().equals("key");
    int keyAt = valueFirst ? 1 : 0;
    SlotReader keys = key.bind(pair.children().get(keyAt));
    SlotReader values = value.bind(pair.children().get(1 - keyAt));
    return (column, row, heap) -> {
      var maps = (ListColumn) column;
      var entries = (StructColumn) maps.elements();
      int start = maps.start(row);
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int entry = start, end = start + maps.size(row); entry < end; entry++) {
        heap.spendOnElements(3); // a key, a value and their node
        if (entries.isNull(entry)) {
          throw MISMATCH.because("a map has a null entry");
        }
        map.put(
            keys.read(entries.child(keyAt), entry, heap),
            values.read(entries.child(1 - keyAt), entry, heap));
        if (map.size() <= entry - start) {
          throw MISMATCH.because(
              "a Map cannot hold one key twice; read the entries as a List of records");
        }
      }
      return finish.apply(map);
    };
  }
}
