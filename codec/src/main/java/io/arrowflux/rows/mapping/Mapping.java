package io.arrowflux.rows.mapping;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import org.jspecify.annotations.Nullable;

/** How the values of one Java type are written to a column, and read from any that suits them. */
interface Mapping {
  /** The type that is written. */
  DataType type();

  /** What marks the field as an extension type. */
  default Metadata metadata() {
    return Metadata.EMPTY;
  }

  /** What a null is read as. */
  default @Nullable Object absent() {
    return null;
  }

  /** Appends a value that is not null, and returns about how many bytes it took. */
  default long append(ColumnBuilder column, Object value) {
    column.append(value);
    return Long.BYTES;
  }

  /**
   * The reader for columns of a type, or null if it does not suit. Dictionaries, run ends and the
   * null type are dealt with before this is asked.
   */
  @Nullable ValueReader reader(Field field);

  /** What to add to the error when a type does not suit. */
  default String advice(DataType found) {
    return "";
  }

  static ArrowException doesNotFit(Object value, Class<?> javaType, String reason) {
    int longestShown = 100;
    String text = value.toString();
    String shown = text.length() > longestShown ? text.substring(0, longestShown) + "..." : text;
    return MISMATCH.because(
        "%s does not fit %s%s",
        value instanceof String ? '"' + shown + '"' : shown, javaType.getSimpleName(), reason);
  }
}
