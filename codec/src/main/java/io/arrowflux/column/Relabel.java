package io.arrowflux.column;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a column another type without a copy, where only names, order or nullability differ. */
final class Relabel {
  private Relabel() {}

  /** Null if the values would have to be converted, or checked one by one. */
  static @Nullable Column as(Column column, Field target) {
    DataType type = target.type();
    if (!target.nullable() && !(type instanceof DataType.Null) && column.nullCount() > 0) {
      return null;
    } else if (column.type.equals(type)) {
      return column;
    } else if (column instanceof StructColumn struct && type instanceof DataType.Struct) {
      return struct(struct, type, Conform.match(column.type.children(), type.children()));
    } else if (column instanceof OffsetListColumn lists && hasTheOffsetsOf(lists, type)) {
      Field element = ListColumn.elementField(type);
      Column elements =
          type instanceof DataType.MapOf
              ? entries(lists.elements, element)
              : as(lists.elements, element);
      return elements == null
          ? null
          : new OffsetListColumn(type, lists.length, lists.validity, lists.offsets, elements);
    } else if (column instanceof FixedListColumn lists
        && type instanceof DataType.FixedSizeList fixed
        && fixed.size() == lists.listSize) {
      Column elements = as(lists.elements, fixed.element());
      return elements == null
          ? null
          : new FixedListColumn(type, lists.length, lists.validity, elements);
    } else if (column instanceof IntegerColumn counts
        && column.type instanceof DataType.Timestamp from
        && type instanceof DataType.Timestamp to
        && from.unit() == to.unit()) {
      return new IntegerColumn(type, counts.length, counts.validity, counts.values, counts.width);
    }
    return null;
  }

  private static boolean hasTheOffsetsOf(OffsetListColumn lists, DataType type) {
    if (type instanceof DataType.MapOf map) {
      return lists.type instanceof DataType.MapOf own && (own.keysSorted() || !map.keysSorted());
    }
    return type instanceof DataType.ListOf list
        && lists.type instanceof DataType.ListOf own
        && list.large() == own.large();
  }

  /** A map's key and value go by any names. */
  private static @Nullable Column entries(Column entries, Field target) {
    return struct((StructColumn) entries, target.type(), new int[] {0, 1});
  }

  private static @Nullable Column struct(StructColumn struct, DataType type, int[] positions) {
    List<Column> children = new ArrayList<>();
    for (int position : positions) {
      Field field = type.children().get(children.size());
      Column child =
          position < 0
              ? Layout.builder(field).appendNulls(struct.length).build()
              : as(struct.child(position), field);
      if (child == null) {
        return null;
      }
      children.add(child);
    }
    return new StructColumn(type, struct.length, struct.validity, children);
  }
}
