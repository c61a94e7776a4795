package io.arrowflux.compute;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.ListViewLayout;
import io.arrowflux.layout.NullLayout;
import io.arrowflux.layout.OffsetListLayout;
import io.arrowflux.layout.RunEndLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.UnionLayout;
import io.arrowflux.layout.ViewLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Gather;
import io.arrowflux.memory.Offsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the rows at some positions, in any order, into buffers of the exact size. */
public final class Take {
  /** Ranges at least this long on average are copied whole rather than row by row. */
  private static final int LONG_RANGE = 16;

  private Take() {}

  public static Layout rows(Layout column, int[] rows) {
    if (column instanceof DictionaryLayout encoded) {
      return new DictionaryLayout(column.type, rows(encoded.indices, rows), encoded.dictionary);
    } else if (column instanceof NullLayout) {
      return new NullLayout(column.type, rows.length);
    } else if (column instanceof IndirectLayout || column instanceof ListViewLayout) {
      return byRanges(column, rows);
    }
    Bitmap validity = column.validity == null ? null : Gather.bits(column.validity, rows);
    if (column instanceof FixedLayout fixed) {
      Bytes values = Gather.slots(fixed.values, fixed.width, rows);
      return new FixedLayout(column.type, rows.length, validity, values, fixed.width);
    } else if (column instanceof BinaryLayout binary) {
      int[] starts = new int[rows.length];
      Offsets offsets = Gather.offsets(binary.offsets, rows, starts);
      Bytes data = Gather.values(binary.data, starts, offsets);
      return new BinaryLayout(column.type, rows.length, validity, offsets, data);
    } else if (column instanceof BoolLayout bools) {
      return new BoolLayout(column.type, rows.length, validity, Gather.bits(bools.bits, rows));
    } else if (column instanceof StructLayout struct) {
      List<Layout> children = struct.children.stream().map(child -> rows(child, rows)).toList();
      return new StructLayout(column.type, rows.length, validity, children);
    } else if (column instanceof ViewLayout views) {
      return views(views, rows, validity);
    }
    return column instanceof OffsetListLayout lists
        ? lists(lists, rows, validity)
        : byRanges(column, rows);
  }

  /** All rows, in memory of their own. Dictionaries stay shared. */
  public static Layout copy(Layout column) {
    LayoutBuilder copy = LayoutBuilder.of(column.type).reserve(column.length);
    copy.copy(column, 0, column.length);
    return copy.build();
  }

  /** The layout with a null in each row whose bit is not set, and where it had one. */
  public static Layout masked(Layout column, @Nullable Bitmap present) {
    if (present == null || column instanceof NullLayout) {
      return column;
    } else if (!(column instanceof RunEndLayout || column instanceof UnionLayout)) {
      return column.slice(0, column.length, Bitmap.and(column.validity, present, column.length));
    }
    LayoutBuilder builder = LayoutBuilder.of(column.type); // runs and unions have no bitmap
    for (int row = 0; row < column.length; row++) {
      if (present.get(row)) {
        builder.copy(column, row, row + 1);
      } else {
        builder.appendNull();
      }
    }
    return builder.build();
  }

  /** The values that a dictionary column's rows stand for. */
  public static Layout decoded(DictionaryLayout column) {
    return lookedUp(column.dictionary.values(), column.indices);
  }

  /** For each index, that row of the values, or a null for a null. */
  public static Layout lookedUp(Layout values, FixedLayout indices) {
    int[] rows = new int[indices.length];
    int present = 0;
    for (int row = 0; row < rows.length; row++) {
      rows[present] = (int) indices.bits(row);
      present += indices.isValid(row) ? 1 : 0;
    }
    if (present == rows.length) {
      return rows(values, rows);
    }
    // Append one null to the values that are used, and point the null rows at it. Pointing them at
    // a real value would copy that value.
    LayoutBuilder used = LayoutBuilder.of(values.type);
    used.copy(rows(values, Arrays.copyOf(rows, present)), 0, present);
    used.appendNull();
    for (int row = 0, next = 0; row < rows.length; row++) {
      rows[row] = indices.isValid(row) ? next++ : present;
    }
    return rows(used.build(Finish.SNAPSHOT), rows);
  }

  /**
   * Long values are copied out of the data buffers too, so that the source's buffers can be freed.
   */
  private static Layout views(ViewLayout column, int[] rows, @Nullable Bitmap validity) {
    if (column.bufferBytes > 0) {
      return byRanges(column, rows);
    }
    Bytes views = Gather.slots(column.views, ViewLayout.VIEW_BYTES, rows);
    return new ViewLayout(column.type, rows.length, validity, views, new Bytes[0], 0, false);
  }

  private static Layout lists(OffsetListLayout column, int[] rows, @Nullable Bitmap validity) {
    int[] starts = new int[rows.length];
    Offsets offsets = Gather.offsets(column.offsets, rows, starts);
    int total = offsets.get(rows.length);
    if (total / LONG_RANGE > rows.length) {
      return byRanges(column, rows);
    }
    int[] elements = new int[total];
    for (int i = 0, at = 0; i < rows.length; i++) {
      for (int end = offsets.get(i + 1), element = starts[i]; at < end; ) {
        elements[at++] = element++;
      }
    }
    return new OffsetListLayout(
        column.type, rows.length, validity, offsets, rows(column.elements, elements));
  }

  /** Through a builder, which knows how each layout shares values. Adjacent rows go together. */
  static Layout byRanges(Layout column, int[] rows) {
    LayoutBuilder taken = LayoutBuilder.of(column.type).reserve(rows.length);
    for (int start = 0, end = 1; start < rows.length; end++) {
      if (end == rows.length || rows[end] != rows[end - 1] + 1) {
        taken.copy(column, rows[start], rows[end - 1] + 1);
        start = end;
      }
    }
    return taken.build();
  }
}
