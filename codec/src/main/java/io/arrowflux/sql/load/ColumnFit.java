package io.arrowflux.sql.load;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Fields;
import io.arrowflux.sql.dialect.OpenNumbers;
import io.arrowflux.sql.dialect.TableColumn;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Brings one column of a stream into the type that its table stores, exactly or with an error. */
final class ColumnFit {
  final TableColumn target;

  /** The field of the columns that {@link #apply} returns. */
  final Field stored;

  private final Field source;
  private final UnaryOperator<Column> conversion;
  private final Bounds bounds;

  /**
   * @throws ArrowException if no value of the field could fit
   */
  ColumnFit(Dialect dialect, Field source, TableColumn target) {
    this.source = source;
    this.target = target;
    DataType given = LayoutKind.decoded(source.type());
    Field wanted = dialect.stored(source, target.type());
    boolean text = given instanceof DataType.Utf8 || given instanceof DataType.Null;
    if (wanted == null && !text) {
      throw never("only text can be inserted into it");
    }
    // The database itself reads the text of a UUID, or of a type that Arrow lacks.
    stored =
        wanted == null || (text && Fields.is(Extension.UUID, wanted))
            ? Field.nullable(source.name(), DataType.UTF8)
            : wanted.withType(closed(wanted.type(), source));
    conversion = conversion(given);
    bounds = new Bounds(dialect, target.type());
    try {
      var unused = conversion.apply(ColumnBuilder.of(source.type()).build());
    } catch (ArrowException e) {
      throw never(reasonOf(e));
    }
    requireEveryMember(given, stored.type());
  }

  /**
   * @param firstRow the number of the column's first row in its stream, for an error
   */
  Column apply(Column values, long firstRow) {
    try {
      return fit(values);
    } catch (ArrowException | Misfit whole) {
      for (int row = 0; row < values.length(); row++) {
        try {
          var unused = fit(values.slice(row, 1));
        } catch (ArrowException | Misfit e) {
          throw unfit(firstRow + row, e);
        }
      }
      throw whole;
    }
  }

  ArrowException unfit(long row, RuntimeException cause) {
    return new ArrowException(
            ArrowException.Kind.MISMATCH,
            "the value in row %d does not fit the column %s, of type %s: %s"
                .formatted(row, target.name(), target.type(), reasonOf(cause)),
            cause)
        .inField(source.name());
  }

  private Column fit(Column values) {
    Column converted = conversion.apply(values);
    bounds.check(converted);
    return converted;
  }

  private UnaryOperator<Column> conversion(DataType given) {
    DataType wanted = stored.type();
    boolean toText = wanted instanceof DataType.Utf8;
    if (toText
        && !(given instanceof DataType.Utf8)
        && (!given.children().isEmpty() || Fields.is(Extension.JSON, stored))) {
      return values -> mapped(values, DataType.UTF8, row -> JsonText.of(source, values, row));
    } else if (toText && Fields.is(Extension.UUID, source)) {
      return values ->
          mapped(
              values,
              DataType.UTF8,
              row -> Fields.uuidOf(Objects.requireNonNull(values.getBytes(row))).toString());
    } else if (given instanceof DataType.Bool && Kind.of(wanted) == Kind.NUMBER) {
      return values -> mapped(values, wanted, row -> values.getBoolean(row) ? 1 : 0);
    } else if (given instanceof DataType.Int && wanted instanceof DataType.Bool) {
      return values -> values.cast(DataType.UTF8).cast(wanted);
    }
    return values -> values.cast(wanted);
  }

  private static Column mapped(Column values, DataType type, IntFunction<Object> valueAt) {
    ColumnBuilder mapped = ColumnBuilder.of(type).reserve(values.length());
    for (int row = 0; row < values.length(); row++) {
      mapped.append(values.isNull(row) ? null : valueAt.apply(row));
    }
    return mapped.build();
  }

  /**
   * Replaces the placeholder for a number without declared digits by a real type. Such a column
   * takes any number, so a numeric or text source keeps its own type.
   */
  private static DataType closed(DataType wanted, Field source) {
    Field element = Fields.elementOf(source);
    if (!OpenNumbers.isIn(wanted)) {
      return wanted;
    } else if (wanted instanceof DataType.ListOf list) {
      return element == null
          ? DataType.listOf(DataType.UTF8)
          : DataType.listOf(closed(list.element().type(), element));
    }
    DataType given = LayoutKind.decoded(source.type());
    return Kind.of(given) == Kind.NUMBER || given instanceof DataType.Utf8 ? given : DataType.INT64;
  }

  /**
   * Refuses a struct with members that the target lacks, because a cast would silently drop them.
   */
  private void requireEveryMember(DataType given, DataType wanted) {
    List<Field> places = wanted.children();
    for (int i = 0; i < given.children().size() && !places.isEmpty(); i++) {
      Field member = given.children().get(i);
      if (given instanceof DataType.MapOf from && wanted instanceof DataType.MapOf to) {
        requireEveryMember(LayoutKind.decoded(from.key().type()), to.key().type());
        requireEveryMember(LayoutKind.decoded(from.value().type()), to.value().type());
      } else {
        Field place =
            places.stream()
                .filter(
                    each ->
                        !(given instanceof DataType.Struct) || each.name().equals(member.name()))
                .findFirst()
                .orElseThrow(() -> never("it has no member " + member.name()));
        requireEveryMember(LayoutKind.decoded(member.type()), place.type());
      }
    }
  }

  private ArrowException never(String why) {
    return ArrowException.Kind.MISMATCH
        .because(
            "%s cannot go into the column %s, of type %s: %s",
            source.type(), target.name(), target.type(), why)
        .inField(source.name());
  }

  private static String reasonOf(RuntimeException cause) {
    return String.valueOf(cause.getMessage())
        .replaceAll("^mismatch: |,? in row 0| \\(field .*\\)$", "");
  }
}
