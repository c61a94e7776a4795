package io.arrowflux.column;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Gather;
import io.arrowflux.memory.Offsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the rows at some positions, in any order, into buffers of the exact size. */
final class Take {
  /** Ranges at least this long on average are copied whole rather than row by row. */
  private static final int LONG_RANGE = 16;

  private Take() {}

  static Column rows(Column column, int[] rows) {
    if (column instanceof DictionaryColumn encoded) {
      return new DictionaryColumn(column.type, rows(encoded.indices, rows), encoded.dictionary);
    } else if (column instanceof NullColumn) {
      return new NullColumn(column.type, rows.length);
    } else if (column instanceof IndirectColumn || column instanceof ListViewColumn) {
      return byRanges(column, rows);
    }
    Bitmap validity = column.validity == null ? null : Gather.bits(column.validity, rows);
    if (column instanceof FixedWidthColumn fixed) {
      Bytes values = Gather.slots(fixed.values, fixed.width, rows);
      return FixedWidthColumn.of(column.type, rows.length, validity, values, fixed.width);
    } else if (column instanceof BinaryColumn binary) {
      int[] starts = new int[rows.length];
      Offsets offsets = Gather.offsets(binary.offsets, rows, starts);
      Bytes data = Gather.values(binary.data, starts, offsets);
      return new BinaryColumn(column.type, rows.length, validity, offsets, data);
    } else if (column instanceof BoolColumn bools) {
      return new BoolColumn(column.type, rows.length, validity, Gather.bits(bools.bits, rows));
    } else if (column instanceof StructColumn struct) {
      List<Column> children = struct.children.stream().map(child -> rows(child, rows)).toList();
      return new StructColumn(column.type, rows.length, validity, children);
    } else if (column instanceof ViewColumn views) {
      return views(views, rows, validity);
    }
    return column instanceof OffsetListColumn lists
        ? lists(lists, rows, validity)
        : byRanges(column, rows);
  }

  /** Values that lie in data buffers are copied too, so that the others can be freed. */
  private static Column views(ViewColumn column, int[] rows, @Nullable Bitmap validity) {
    if (column.bufferBytes > 0) {
      return byRanges(column, rows);
    }
    Bytes views = Gather.slots(column.views, ViewColumn.VIEW_BYTES, rows);
    return new ViewColumn(column.type, rows.length, validity, views, new Bytes[0], 0, false);
  }

  private static Column lists(OffsetListColumn column, int[] rows, @Nullable Bitmap validity) {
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
    return new OffsetListColumn(
        column.type, rows.length, validity, offsets, rows(column.elements, elements));
  }

  /** Through a builder, which knows how each layout shares values. Adjacent rows go together. */
  static Column byRanges(Column column, int[] rows) {
    ColumnBuilder taken = ColumnBuilder.of(column.type).reserve(rows.length);
    for (int start = 0, end = 1; start < rows.length; end++) {
      if (end == rows.length || rows[end] != rows[end - 1] + 1) {
        taken.copy(column, rows[start], rows[end - 1] + 1);
        start = end;
      }
    }
    return taken.build();
  }
}
