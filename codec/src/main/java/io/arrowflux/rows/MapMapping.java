package io.arrowflux.rows;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.ListColumn;
import io.arrowflux.column.StructColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps, in order and unmodifiable. They are also read from a list of pairs, as Polars writes. */
record MapMapping(Slot key, Slot value) implements Mapping {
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
      bytes = key.append(bytes, entries.child(0), entry.getKey());
      bytes = value.append(bytes, entries.child(1), entry.getValue());
      entries.endValue();
    }
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(DataType found) {
    if (!(CollectionMapping.elementsOf(found) instanceof DataType.Struct pair)
        || pair.children().size() != 2) {
      return null;
    }
    boolean valueFirst =
        !(found instanceof DataType.MapOf) && pair.children().get(1).name().equals("key");
    int keyAt = valueFirst ? 1 : 0;
    return new Reader(
        keyAt,
        key.bind(pair.children().get(keyAt).type()),
        value.bind(pair.children().get(1 - keyAt).type()));
  }

  private record Reader(int keyAt, SlotReader keys, SlotReader values) implements ValueReader {
    @Override
    public Object read(Column column, int row, Budget budget) {
      var maps = (ListColumn) column;
      var entries = (StructColumn) maps.elements();
      int start = maps.start(row);
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int entry = start, end = start + maps.size(row); entry < end; entry++) {
        budget.spendOnElements(3); // a key, a value and their node
        if (entries.isNull(entry)) {
          throw MISMATCH.because("a map has a null entry");
        }
        Object key = keys.read(entries.child(keyAt), entry, budget);
        map.put(key, values.read(entries.child(1 - keyAt), entry, budget));
        if (map.size() <= entry - start) {
          throw MISMATCH.because(
              "a Map cannot hold one key twice; read the entries as a List of records");
        }
      }
      return Collections.unmodifiableMap(map);
    }
  }
}
