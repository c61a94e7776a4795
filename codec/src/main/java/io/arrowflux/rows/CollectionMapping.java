package io.arrowflux.rows;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.ListColumn;
import io.arrowflux.schema.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists or, if {@code distinct}, sets. They are read from a list of any layout, unmodifiable. */
record CollectionMapping(Slot element, boolean distinct) implements Mapping {
  /** What a list's elements are, or null if the type is no list. A map is a list of its entries. */
  static @Nullable DataType elementsOf(DataType found) {
    return found instanceof DataType.ListOf
            || found instanceof DataType.ListView
            || found instanceof DataType.FixedSizeList
            || found instanceof DataType.MapOf
        ? found.children().get(0).type()
        : null;
  }

  @Override
  public DataType type() {
    return new DataType.ListOf(element.field(), false);
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    long bytes = Integer.BYTES;
    for (Object each : (Collection<?>) value) {
      bytes = element.append(bytes, column.child(0), each);
    }
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(DataType found) {
    DataType elementType = elementsOf(found);
    if (elementType == null) {
      return null;
    }
    SlotReader elements = element.bind(elementType);
    return (column, row, budget) -> {
      var lists = (ListColumn) column;
      int start = lists.start(row);
      int size = budget.spendOnElements(lists.size(row));
      List<@Nullable Object> values = new ArrayList<>(size);
      for (int i = 0; i < size; i++) {
        values.add(elements.read(lists.elements(), start + i, budget));
      }
      return distinct
          ? Collections.unmodifiableSet(new LinkedHashSet<>(values))
          : Collections.unmodifiableList(values);
    };
  }
}
