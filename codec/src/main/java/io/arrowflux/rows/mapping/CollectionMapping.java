package io.arrowflux.rows.mapping;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.ListColumn;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lists and sets. They are read from a list of any layout.
 *
 * @param finish makes the declared kind of collection from the elements that were read
 */
record CollectionMapping(Slot element, Function<List<@Nullable Object>, Object> finish)
    implements Mapping {
  /** Null, unless the class is a collection that can be made. */
  @SuppressWarnings("JdkObsolete") // the user chose the class
  static @Nullable Function<List<@Nullable Object>, Object> maker(Class<?> type, boolean frozen) {
    if (!Iterable.class.isAssignableFrom(type)) {
      return null;
    } else if (type.isAssignableFrom(ArrayList.class)) {
      return frozen && type.isInterface() ? Collections::unmodifiableList : values -> values;
    } else if (type.isAssignableFrom(LinkedHashSet.class)) {
      return frozen && type == Set.class
          ? values -> Collections.unmodifiableSet(new LinkedHashSet<>(values))
          : LinkedHashSet::new;
    } else if (type.isAssignableFrom(LinkedList.class)) {
      return LinkedList::new;
    }
    return type.isAssignableFrom(TreeSet.class) ? TreeSet::new : null;
  }

  /** What a list's elements are, or null if the type is no list. A map is a list of its entries. */
  static @Nullable Field elementsOf(DataType found) {
    return found instanceof DataType.ListOf
            || found instanceof DataType.ListView
            || found instanceof DataType.FixedSizeList
            || found instanceof DataType.MapOf
        ? found.children().get(0)
        : null;
  }

  @Override
  public DataType type() {
    return new DataType.ListOf(element.field(), false);
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    long bytes = Integer.BYTES;
    for (Object each : (Iterable<?>) value) {
      bytes += element.append(column.child(0), each);
    }
    column.endValue();
    return bytes;
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    Field elementType = elementsOf(found);
    if (elementType == null) {
      return null;
    }
    SlotReader elements = element.bind(elementType);
    return (column, row, heap) -> {
      var lists = (ListColumn) column;
      int start = lists.start(row);
      int size = heap.spendOnElements(lists.size(row));
      List<@Nullable Object> values = new ArrayList<>(size);
      for (int i = 0; i < size; i++) {
        values.add(elements.read(lists.elements(), start + i, heap));
      }
      return finish.apply(values);
    };
  }
}
