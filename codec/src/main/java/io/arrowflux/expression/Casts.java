package io.arrowflux.expression;

import io.arrowflux.compute.Cast;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Misfit;
import java.math.RoundingMode;

/**
 * Casts as steps of an expression, in which a value that does not fit is a fault of its row alone.
 */
public final class Casts {
  private Casts() {}

  static Node to(DataType type, Node operand, String text) {
    return to(type, RoundingMode.UNNECESSARY, operand, text);
  }

  public static Node to(DataType type, RoundingMode rounding, Node operand, String text) {
    if (operand.type().equals(type)) {
      return operand;
    }
    var cast = new Cast(operand.type(), Field.nullable("", type), rounding);
    return operand.then(
        type,
        values -> {
          try {
            return Values.of(cast.apply(values.layout(), 0), values.faults);
          } catch (ArrowException someRowFails) {
            return rowByRow(cast, type, values, text);
          }
        });
  }

  /** A struct's field, which is null where the struct is. */
  public static Node field(Node struct, String name) {
    if (!(struct.type() instanceof DataType.Struct)) {
      throw new Misfit(struct.type() + " has no fields");
    }
    int position = Schema.of(struct.type().children()).indexOf(name);
    return struct.then(
        struct.type().children().get(position).type(),
        values -> Outcome.of(values).of(((StructLayout) values.layout()).child(position)));
  }

  /** An error's own words, without its kind. */
  static String reasonOf(RuntimeException error) {
    return String.valueOf(error.getMessage()).replaceFirst("^mismatch: ", "");
  }

  private static Values rowByRow(Cast cast, DataType type, Values values, String text) {
    Outcome outcome = Outcome.of(values);
    LayoutBuilder builder = LayoutBuilder.of(type);
    for (int row = 0; row < values.length; row++) {
      Layout one;
      try {
        one = cast.apply(values.layout().slice(row, 1), 0);
      } catch (ArrowException misfit) {
        outcome.fail(row, text + " fails: " + reasonOf(misfit).replace(" in row 0", ""));
        builder.appendNull();
        continue;
      }
      builder.copy(one, 0, 1);
    }
    return outcome.of(builder.build());
  }
}
