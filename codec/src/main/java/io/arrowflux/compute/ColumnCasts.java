package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.FixedListLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.NullLayout;
import io.arrowflux.layout.OffsetListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.ViewLayout;
import io.arrowflux.memory.Offsets;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Numbers;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Casts a whole column between types that can convert, and copies only what differs. Each method
 * gives null where the rows have to be looked at one by one.
 */
record ColumnCasts(RoundingMode rounding) {
  /**
   * How many rows have used a dictionary so far, and its cast values once casting all of them is
   * worthwhile.
   */
  private record CastDictionary(
      DataType to, RoundingMode rounding, long rows, @Nullable Dictionary cast) {}

  @Nullable Layout cast(Layout column, Field target) {
    DataType type = target.type();
    if (!target.nullable() && !(type instanceof DataType.Null) && column.nullCount() > 0) {
      return null;
    } else if (column.type.equals(type)) {
      return column;
    } else if (column instanceof DictionaryLayout encoded) {
      return type instanceof DataType.Dictionary to ? recoded(encoded, to) : decoded(encoded, type);
    } else if (type instanceof DataType.Dictionary to) {
      return encoded(column, to);
    } else if (column instanceof StructLayout struct && type instanceof DataType.Struct) {
      return struct(struct, type, Conform.match(column.type.children(), type.children()));
    } else if (column instanceof ListLayout lists) {
      return lists(lists, type);
    } else if (column instanceof FixedLayout fixed
        && !(column.type instanceof DataType.FixedSizeBinary)) {
      return NumberCasts.cast(fixed, type);
    }
    return TextCasts.cast(column, type);
  }

  private @Nullable Layout lists(ListLayout column, DataType type) {
    if (column instanceof OffsetListLayout lists && hasTheOffsetsOf(lists, type)) {
      Field element = ListLayout.elementField(type);
      Layout elements =
          type instanceof DataType.MapOf // a map's key and value may have any names
              ? struct((StructLayout) lists.ownElements(), element.type(), new int[] {0, 1})
              : cast(lists.ownElements(), element);
      var offsets = new Offsets(lists.offsets.rebased(lists.length), lists.offsets.width());
      return elements == null
          ? null
          : new OffsetListLayout(type, lists.length, lists.validity, offsets, elements);
    } else if (column instanceof FixedListLayout && type instanceof DataType.FixedSizeList fixed) {
      Layout elements = cast(column.elements, fixed.element());
      return elements == null
          ? null
          : new FixedListLayout(type, column.length, column.validity, elements);
    }
    return null;
  }

  private static boolean hasTheOffsetsOf(OffsetListLayout lists, DataType type) {
    if (type instanceof DataType.MapOf) {
      return lists.type instanceof DataType.MapOf;
    }
    return type instanceof DataType.ListOf list
        && lists.type instanceof DataType.ListOf own
        && list.large() == own.large();
  }

  private @Nullable Layout struct(StructLayout struct, DataType type, int[] positions) {
    List<Layout> children = new ArrayList<>();
    for (int position : positions) {
      Field field = type.children().get(children.size());
      Layout source =
          position < 0 ? new NullLayout(DataType.NULL, struct.length) : struct.child(position);
      Layout child = position < 0 ? anyWay(source, field.type()) : cast(source, field);
      if (child == null) {
        return null;
      }
      children.add(child);
    }
    return new StructLayout(type, struct.length, struct.validity, children);
  }

  private @Nullable Layout decoded(DictionaryLayout column, DataType type) {
    boolean flat = column.dictionary.values().type.children().isEmpty();
    return flat && !(column.dictionary.values() instanceof ViewLayout)
        ? cast(Take.decoded(column), Field.nullable("", type))
        : null;
  }

  private @Nullable Layout encoded(Layout column, DataType.Dictionary type) {
    Layout values = column.hasOwnNulls() ? anyWay(column, type.values()) : null;
    if (values == null || !values.hasOwnNulls()) {
      return null;
    }
    Groups distinct = Group.byBits(values);
    long[] indices = new long[distinct.count()];
    int[] used = new int[distinct.count()];
    int count = 0;
    for (int group = 0; group < indices.length; group++) {
      if (values.isValid(distinct.firstRows()[group])) {
        indices[group] = count;
        used[count++] = distinct.firstRows()[group];
      }
    }
    if (count - 1L > Numbers.greatest(type.indices())) {
      return null;
    }
    return new DictionaryLayout(
        type,
        FixedLayout.of(type.indices(), values.validity, distinct.spread(indices)),
        new Dictionary(Take.rows(values, Arrays.copyOf(used, count))));
  }

  /**
   * Casting a large dictionary for each small batch would take quadratic time. So a batch gets only
   * the values that it uses, until the dictionary has served enough rows to be cast once for all.
   */
  private @Nullable Layout recoded(DictionaryLayout column, DataType.Dictionary type) {
    Dictionary source = column.dictionary;
    if (source.values().type.equals(type.values())) {
      return withIndicesCast(column, type, source);
    }
    CastDictionary known =
        source.memo() instanceof CastDictionary last
                && last.to.equals(type.values())
                && last.rounding == rounding
            ? last
            : new CastDictionary(type.values(), rounding, 0, null);
    Dictionary cast = known.cast;
    if (cast == null) {
      long rows = known.rows + column.length;
      boolean whole = type.ordered() || !Trim.isWorthwhile(column) || rows >= source.length();
      cast = whole ? dictionary(source, type) : null;
      source.setMemo(new CastDictionary(type.values(), rounding, whole ? 0 : rows, cast));
    }
    if (cast != null || type.ordered()) {
      return withIndicesCast(column, type, cast);
    }
    DictionaryLayout trimmed = Trim.dictionary(column);
    return withIndicesCast(trimmed, type, dictionary(trimmed.dictionary, type));
  }

  private @Nullable Dictionary dictionary(Dictionary source, DataType.Dictionary type) {
    Layout values = anyWay(source.values(), type.values());
    return values == null ? null : new Dictionary(values);
  }

  private @Nullable Layout withIndicesCast(
      DictionaryLayout column, DataType.Dictionary type, @Nullable Dictionary dictionary) {
    Layout indices = cast(column.indices, Field.nullable("", type.indices()));
    return dictionary == null || indices == null
        ? null
        : new DictionaryLayout(type, indices, dictionary);
  }

  /** Null if a value does not fit, which matters only if a row uses it. */
  private @Nullable Layout anyWay(Layout column, DataType type) {
    try {
      return column.type.equals(type)
          ? column
          : new Cast(column.type, Field.nullable("", type), rounding).apply(column, 0);
    } catch (ArrowException maybeUnused) {
      return null;
    }
  }
}
