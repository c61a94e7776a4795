package io.arrowflux.sql.dialect;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How one column of a result is read.
 *
 * @param field what it becomes
 * @param natural the Arrow type of its SQL type, whatever the user has chosen
 * @param getter what to ask the driver for
 * @param conversion turns what the driver gives into what a builder of the field takes
 * @param inference if the database declares no type that we can use, decides this reading anew from
 *     the first batch
 */
public record Reading(
    Field field,
    DataType natural,
    Getter getter,
    UnaryOperator<Object> conversion,
    @Nullable Inference inference) {
  /** Chooses a column's type by its first values. */
  public interface Inference {
    /**
     * The reading for these values.
     *
     * @param values those that are not null, as the driver gave them
     * @param all whether the result has no more
     */
    Reading decide(List<Object> values, boolean all);
  }

  static Reading of(Field field, Getter getter) {
    return new Reading(
        field, field.type(), getter, Conversions.of(field.type(), field.type(), null), null);
  }

  static Reading inferred(Field open, Getter getter, Inference inference) {
    return new Reading(open, open.type(), getter, value -> value, inference);
  }

  /** Whether a primitive from the getter goes into the column as it is. */
  public boolean isDirect() {
    DataType type = field.type();
    return inference == null
        && switch (getter) {
          case BOOLEAN -> type.equals(DataType.BOOL);
          case LONG -> type instanceof DataType.Int;
          case FLOAT -> type.equals(DataType.FLOAT32);
          case DOUBLE -> type.equals(DataType.FLOAT64);
          case TEXT -> type.equals(DataType.UTF8);
          case DECIMAL -> type instanceof DataType.Decimal;
          case DATE_TIME -> type instanceof DataType.Timestamp at && at.timezone().isEmpty();
          default -> false;
        };
  }
}
