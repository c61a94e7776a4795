package io.arrowflux.column;

import io.arrowflux.compute.Scalars;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Interval;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a row of any layout as the object that {@link Column#get(int)} lists. */
final class Naturals {
  private Naturals() {}

  static @Nullable Object get(Layout layout, int row) {
    if (layout.isNull(row)) {
      return null;
    } else if (layout instanceof IndirectLayout indirect) {
      return get(indirect.target(row), indirect.targetRow(row));
    } else if (layout instanceof ListLayout lists) {
      return layout.type instanceof DataType.MapOf
          ? map((StructLayout) lists.elements, lists.slotStart(row), lists.slotSize(row))
          : new ValueList(lists.elements, lists.slotStart(row), lists.slotSize(row));
    } else if (layout instanceof StructLayout struct) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < struct.children.size(); i++) {
        values.put(layout.type.children().get(i).name(), get(struct.child(i), row));
      }
      return Collections.unmodifiableMap(values);
    }
    Object value = Scalars.get(layout, row);
    return value instanceof Interval interval
        ? new CalendarInterval(interval.months(), interval.days(), interval.nanos())
        : value;
  }

  private static Object map(StructLayout entries, int start, int size) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int entry = start; entry < start + size; entry++) {
      map.put(get(entries.child(0), entry), get(entries.child(1), entry));
    }
    return Collections.unmodifiableMap(map);
  }
}
