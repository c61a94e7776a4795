package io.arrowflux.parquet;

import io.arrowflux.compute.Cast;
import io.arrowflux.compute.PlainTypes;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a column apart into the entries of its leaves. This is the state at one field on the way
 * down.
 *
 * @param rows for each entry, its row in the field's layout, or -1 if it has ended in a null or an
 *     empty list. Null if they are simply all rows
 * @param definitions null if all entries have the level {@code defined}
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Shredding(
    int count,
    int @Nullable [] rows,
    int @Nullable [] definitions,
    int @Nullable [] repetitions,
    int defined,
    int lists) {
  static List<Entries> of(Field field, Layout column) {
    List<Entries> leaves = new ArrayList<>();
    new Shredding(column.length, null, null, null, 0, 0).descend(field, column, leaves);
    return leaves;
  }

  private void descend(Field field, Layout given, List<Entries> leaves) {
    try {
      DataType values = LayoutKind.fullyDecoded(given.type);
      boolean keepsDictionary =
          given instanceof DictionaryLayout
              && ParquetTypes.isScalar(values)
              && !(values instanceof DataType.Null)
              && given.hasOwnNulls();
      Layout column =
          keepsDictionary
              ? given
              : Cast.to(
                  values.children().isEmpty() || !values.equals(given.type)
                      ? PlainTypes.of(values)
                      : values,
                  given);
      Shredding present = withoutNulls(field, column);
      if (column instanceof StructLayout struct) {
        for (int i = 0; i < struct.children.size(); i++) {
          present.descend(struct.type.children().get(i), struct.child(i), leaves);
        }
      } else if (column instanceof ListLayout list && column.type instanceof DataType.MapOf map) {
        Shredding pairs = present.elementsOf(list);
        pairs.descend(
            WrittenSchema.required(map.key()), ((StructLayout) list.elements).child(0), leaves);
        pairs.descend(map.value(), ((StructLayout) list.elements).child(1), leaves);
      } else if (column instanceof ListLayout list) {
        present.elementsOf(list).descend(column.type.children().get(0), list.elements, leaves);
      } else {
        leaves.add(new Entries(count, present.definitions, repetitions, present.valuesOf(column)));
      }
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  private Shredding withoutNulls(Field field, Layout column) {
    boolean optional = WrittenSchema.isOptional(field);
    int step = optional ? 1 : 0;
    if (definitions == null && column.hasOwnNulls() && column.invalidCount() == 0) {
      return new Shredding(count, rows, null, repetitions, defined + step, lists);
    }
    int[] live = new int[count];
    int[] levels = new int[count];
    for (int entry = 0; entry < count; entry++) {
      int row = rowOf(entry);
      boolean has = row >= 0 && !column.isNull(row);
      if (row >= 0 && !has && !optional) {
        throw ArrowException.Kind.MISMATCH.because(
            "the field is not nullable, but its column has nulls");
      }
      live[entry] = has ? row : -1;
      levels[entry] = levelOf(entry) + (has ? step : 0);
    }
    return new Shredding(count, live, levels, repetitions, defined + step, lists);
  }

  private Shredding elementsOf(ListLayout list) {
    long total = 0;
    for (int entry = 0; entry < count; entry++) {
      total += rowOf(entry) < 0 ? 1 : Math.max(1, list.slotSize(rowOf(entry)));
    }
    if (total > Integer.MAX_VALUE / Integer.BYTES) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a row group has %d elements in one column; lower rowGroupRows", total);
    }
    int[] elements = new int[(int) total];
    int[] levels = new int[elements.length];
    int[] repeats = new int[elements.length];
    for (int entry = 0, at = 0; entry < count; entry++) {
      int size = rowOf(entry) < 0 ? 0 : list.slotSize(rowOf(entry));
      int start = size == 0 ? -1 : list.slotStart(rowOf(entry));
      for (int i = 0; i < Math.max(1, size); i++, at++) {
        elements[at] = start + i;
        levels[at] = levelOf(entry) + Math.min(1, size);
        repeats[at] = i > 0 ? lists + 1 : repetitions == null ? 0 : repetitions[entry];
      }
    }
    return new Shredding(elements.length, elements, levels, repeats, defined + 1, lists + 1);
  }

  private Layout valuesOf(Layout column) {
    if (rows == null) {
      return column.slice(0, count).slice(0, count, null);
    }
    int[] live = new int[count];
    int found = 0;
    for (int row : rows) {
      live[found] = row;
      found += row < 0 ? 0 : 1;
    }
    return Take.rows(column.slice(0, column.length, null), Arrays.copyOf(live, found));
  }

  private int rowOf(int entry) {
    return rows == null ? entry : rows[entry];
  }

  private int levelOf(int entry) {
    return definitions == null ? defined : definitions[entry];
  }
}
