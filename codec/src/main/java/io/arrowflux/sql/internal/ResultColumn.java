package io.arrowflux.sql.internal;

import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * How one column of a result is read.
 *
 * @param field what it becomes
 * @param source what to ask the driver for
 */
public record ResultColumn(Field field, DataType source) {
  static ResultColumn of(Dialect dialect, Declaration column, @Nullable DataType chosen) {
    Field natural = SqlTypes.field(dialect, column);
    if (natural == null) {
      if (chosen == null) {
        throw UNSUPPORTED
            .because(
                "no Arrow type is known for the SQL type %s; cast it in the query, or read it as"
                    + " text with withType(\"%s\", DataType.UTF8)",
                column.typeName(), column.name())
            .inField(column.name());
      }
      DataType source = chosen instanceof DataType.Binary ? DataType.BINARY : DataType.UTF8;
      return new ResultColumn(Field.nullable(column.name(), chosen), source);
    }
    if (chosen == null || chosen.equals(natural.type())) {
      return new ResultColumn(natural, natural.type());
    }
    // Text also carries what a decimal cannot, such as NaN.
    boolean throughText =
        natural.type() instanceof DataType.Decimal
            || (isNested(natural.type()) && chosen instanceof DataType.Utf8);
    return new ResultColumn(
        Field.nullable(column.name(), chosen), throughText ? DataType.UTF8 : natural.type());
  }

  public static boolean isNested(DataType type) {
    return !type.children().isEmpty();
  }
}
