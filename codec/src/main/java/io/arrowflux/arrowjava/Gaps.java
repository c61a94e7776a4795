package io.arrowflux.arrowjava;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the types that Arrow Java lacks. Arrow Java would accept some of them, and give wrong
 * values.
 */
final class Gaps {
  private static final int NARROWEST_DECIMAL = 128;

  private Gaps() {}

  static void requireNone(Field field) {
    try {
      DataType type =
          field.type() instanceof DataType.Dictionary encoded ? encoded.values() : field.type();
      String gap = gap(type);
      if (gap != null) {
        throw ArrowException.Kind.UNSUPPORTED.because("Arrow Java has no %s", gap);
      }
      type.children().forEach(Gaps::requireNone);
    } catch (ArrowException e) {
      throw e.inField(field.name());
    }
  }

  private static @Nullable String gap(DataType type) {
    if (type instanceof DataType.Decimal decimal && decimal.bitWidth() < NARROWEST_DECIMAL) {
      return type + "; use decimal128";
    } else if (type instanceof DataType.FixedSizeBinary binary && binary.byteWidth() == 0) {
      return type.toString();
    } else if (type instanceof DataType.Union union
        && union.dense()
        && !union.typeIds().equals(union.typeIds().stream().sorted().toList())) {
      return "dense union whose type ids do not rise";
    }
    boolean namesRepeat =
        type.children().stream().map(Field::name).distinct().count() < type.children().size();
    return namesRepeat && (type instanceof DataType.Struct || type instanceof DataType.Union)
        ? "struct or union with two fields of one name"
        : null;
  }
}
