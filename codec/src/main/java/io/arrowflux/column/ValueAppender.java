package io.arrowflux.column;

import io.arrowflux.compute.Scalars;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.UnionBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Interval;
import io.arrowflux.value.Misfit;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends natural values to one builder, in the way that was chosen once for its type. */
interface ValueAppender {
  /** If it throws, the builder may hold a part of the value. */
  void append(Object value);

  static ValueAppender of(LayoutBuilder target, List<ColumnBuilder> children) {
    DataType type = target.field.type();
    if (target instanceof ListLayout.ListBuilder lists) {
      return value -> appendList(lists, children.get(0), value);
    } else if (type instanceof DataType.Struct) {
      Set<String> names = type.children().stream().map(Field::name).collect(Collectors.toSet());
      return value -> appendStruct(target, children, names, value);
    } else if (target instanceof UnionBuilder union) {
      return ofUnion(union);
    } else if (target instanceof DictionaryLayout.Builder encoded) {
      Function<Object, Layout> layOut =
          value -> single(target, Field.nullable("", LayoutKind.decoded(type)), value);
      return value -> {
        if (value instanceof String || value instanceof Long || value instanceof Integer) {
          encoded.addScalar(value, layOut);
        } else {
          target.addEncoded(layOut.apply(value), 0);
        }
      };
    } else if (type instanceof DataType.RunEndEncoded runs) {
      return value -> target.addEncoded(single(target, runs.values(), value), 0);
    }
    Scalars.Appender scalars = Scalars.appender(type, RoundingMode.UNNECESSARY);
    return value -> {
      try {
        scalars.append(
            target,
            value instanceof CalendarInterval parts
                ? new Interval(parts.months(), parts.days(), parts.nanos())
                : value);
      } catch (Misfit misfit) {
        throw target.cannotHold(described(value), misfit.suffix());
      }
    };
  }

  private static ValueAppender ofUnion(UnionBuilder union) {
    List<ColumnBuilder> variants =
        IntStream.range(0, union.field.type().children().size())
            .mapToObj(i -> new ColumnBuilder(union.variant(i)))
            .toList();
    return value -> {
      if (!(value instanceof UnionColumn.Variant variant)) {
        throw union.cannotHold("a bare value", ": wrap it in a UnionColumn.Variant");
      } else if (variant.child() < 0 || variant.child() >= variants.size()) {
        throw union.cannotHold(
            "a value of child " + variant.child(), ": give a position, not a type id");
      }
      union.addVariant(
          variant.child(),
          child -> appendTo(union, variants.get(variant.child()), variant.value()));
    };
  }

  private static void appendList(
      ListLayout.ListBuilder lists, ColumnBuilder elements, Object value) {
    lists.requireBetweenRows();
    if (value instanceof Map<?, ?> map && lists.field.type() instanceof DataType.MapOf) {
      map.forEach((key, mapped) -> appendTo(lists, elements, Arrays.asList(key, mapped)));
    } else if (value instanceof Collection<?> values) {
      values.forEach(element -> appendTo(lists, elements, element));
    } else {
      appendArray(lists, elements, value);
    }
    lists.endValue();
  }

  private static void appendArray(LayoutBuilder lists, ColumnBuilder elements, Object value) {
    if (!value.getClass().isArray() || value instanceof byte[] || value instanceof Object[]) {
      throw lists.cannotHold(described(value), "");
    }
    DataType type = elements.layout.field.type();
    try {
      if (value instanceof long[] array) {
        elements.appendLongs(array, 0, array.length);
      } else if (value instanceof int[] array) {
        elements.appendInts(array, 0, array.length);
      } else if (value instanceof double[] array && type.equals(DataType.FLOAT64)) {
        elements.appendDoubles(array, 0, array.length);
      } else if (value instanceof float[] array
          && !LayoutKind.decoded(type).equals(DataType.FLOAT16)) {
        elements.appendFloats(array, 0, array.length);
      } else if (value instanceof boolean[] array) {
        elements.appendBooleans(array, 0, array.length);
      } else { // one by one, since appendDoubles would round
        IntStream.range(0, java.lang.reflect.Array.getLength(value))
            .forEach(i -> elements.append(java.lang.reflect.Array.get(value, i)));
      }
    } catch (ArrowException e) {
      throw lists.named(e);
    }
  }

  private static void appendStruct(
      LayoutBuilder struct, List<ColumnBuilder> children, Set<String> names, Object value) {
    if (value instanceof Map<?, ?> byName) {
      if (!names.containsAll(byName.keySet())) {
        throw struct.cannotHold("a map with the keys " + byName.keySet(), "");
      }
      children.forEach(child -> appendTo(struct, child, byName.get(child.layout.field.name())));
    } else if (value instanceof List<?> byPosition) {
      if (byPosition.size() != children.size()) {
        throw struct.cannotHold(byPosition.size() + " values", "");
      }
      for (int i = 0; i < children.size(); i++) {
        appendTo(struct, children.get(i), byPosition.get(i));
      }
    } else {
      throw struct.cannotHold(described(value), "");
    }
    struct.endValue();
  }

  /**
   * Builds a one-row layout, which a dictionary or run-end builder can compare with the values that
   * it already has.
   */
  private static Layout single(LayoutBuilder parent, Field field, Object value) {
    var builder = new ColumnBuilder(LayoutKind.builder(field));
    appendTo(parent, builder, value);
    return builder.layout.build(Finish.SNAPSHOT);
  }

  /** Appends to a child, so that its error names the parent's field too. */
  private static void appendTo(LayoutBuilder parent, ColumnBuilder child, @Nullable Object value) {
    try {
      child.append(value);
    } catch (ArrowException e) {
      throw parent.named(e);
    }
  }

  private static String described(Object value) {
    if (value instanceof Bytes || value instanceof byte[]) {
      return "these bytes";
    }
    boolean printable =
        value instanceof Number
            || value.getClass().getPackageName().equals("java.time")
            || value instanceof CalendarInterval;
    return printable
        ? "the " + value.getClass().getSimpleName() + " " + value
        : "a " + value.getClass().getSimpleName();
  }
}
