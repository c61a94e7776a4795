package io.arrowflux.compute;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.UnionBuilder;
import io.arrowflux.layout.UnionLayout;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/**
 * Plans the cast between two types: nulls, encodings and nesting here, and single values in {@link
 * ValueCasts}. Only the values that a row really has are looked at.
 */
final class RowCasts {
  private final RoundingMode rounding;

  RowCasts(RoundingMode rounding) {
    this.rounding = rounding;
  }

  /**
   * @throws ArrowException if no value of the one type could fit the other
   */
  RowCast of(DataType from, Field to) {
    RowCast values;
    try {
      values = values(from, to.type());
    } catch (ArrowException e) {
      throw to.name().isEmpty() ? e : e.inField(to.name());
    }
    boolean takesNull = to.nullable() || to.type() instanceof DataType.Null;
    return (source, row, target) -> {
      try {
        if (!source.isNull(row)) {
          values.append(source, row, target);
        } else if (takesNull) {
          target.appendNull();
        } else {
          throw new RowCast.Failure("null", "a field that is not nullable");
        }
      } catch (RowCast.Failure failure) {
        throw failure.inField(to.name());
      }
    };
  }

  private RowCast values(DataType from, DataType to) {
    if (from.equals(to) || from instanceof DataType.Null) {
      return (source, row, target) -> target.copy(source, row, row + 1);
    }
    DataType stored = LayoutKind.decoded(from);
    if (!stored.equals(from)) {
      RowCast plain = values(stored, to);
      return (source, row, target) -> {
        var encoded = (IndirectLayout) source;
        plain.append(encoded.target(row), encoded.targetRow(row), target);
      };
    } else if (!LayoutKind.decoded(to).equals(to)) {
      return encoding(from, LayoutKind.decoded(to));
    } else if (LayoutKind.of(from).isList() && LayoutKind.of(to).isList()) {
      return lists(from, to);
    } else if (from instanceof DataType.Struct && to instanceof DataType.Struct) {
      return structs(from, to, Conform.match(from.children(), to.children()));
    } else if (from instanceof DataType.Union && to instanceof DataType.Union) {
      return unions(from, to);
    }
    return ValueCasts.of(from, to, rounding);
  }

  private RowCast encoding(DataType from, DataType values) {
    if (from.equals(values)) {
      return (source, row, target) -> target.addEncoded(source, row);
    }
    RowCast cast = values(from, values);
    return (source, row, target) -> {
      LayoutBuilder one = LayoutBuilder.of(values);
      cast.append(source, row, one);
      target.addEncoded(one.build(Finish.SNAPSHOT), 0);
    };
  }

  private RowCast lists(DataType from, DataType to) {
    if (to instanceof DataType.MapOf map
        && map.keysSorted()
        && !(from instanceof DataType.MapOf own && own.keysSorted())) {
      throw ValueCasts.never(from, to, ", whose keys are promised to be sorted");
    }
    int size = to instanceof DataType.FixedSizeList fixed ? fixed.size() : -1;
    if (size >= 0 && from instanceof DataType.FixedSizeList own && own.size() != size) {
      throw ValueCasts.never(from, to, "");
    }
    DataType element = ListLayout.elementField(from).type();
    RowCast elements =
        from instanceof DataType.MapOf && to instanceof DataType.MapOf map
            ? structs(element, map.entries().type(), new int[] {0, 1})
            : of(element, ListLayout.elementField(to));
    return (source, row, target) -> {
      var lists = (ListLayout) source;
      int count = lists.slotSize(row);
      if (size >= 0 && count != size) {
        throw new RowCast.Failure(source, row, to, "");
      }
      for (int i = 0, start = lists.slotStart(row); i < count; i++) {
        elements.append(lists.elements, start + i, target.child(0));
      }
      target.endValue();
    };
  }

  private RowCast structs(DataType from, DataType to, int[] positions) {
    var children = new RowCast[positions.length];
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0) {
        children[i] = of(from.children().get(positions[i]).type(), to.children().get(i));
      }
    }
    return (source, row, target) -> {
      for (int i = 0; i < positions.length; i++) {
        if (positions[i] < 0) {
          target.child(i).appendNull();
        } else {
          children[i].append(((StructLayout) source).child(positions[i]), row, target.child(i));
        }
      }
      target.endValue();
    };
  }

  /**
   * Casts each variant to the target's variant of the same name, so the target must have them all.
   */
  private RowCast unions(DataType from, DataType to) {
    List<Field> needed =
        from.children().stream().map(child -> Field.required(child.name(), child.type())).toList();
    int[] positions = Conform.match(to.children(), needed);
    var children = new RowCast[positions.length];
    Arrays.setAll(children, i -> of(needed.get(i).type(), to.children().get(positions[i])));
    return (source, row, target) -> {
      var union = (UnionLayout) source;
      int child = union.childIndex(row);
      ((UnionBuilder) target)
          .addVariant(
              positions[child],
              variant -> children[child].append(union.child(child), union.targetRow(row), variant));
    };
  }
}
