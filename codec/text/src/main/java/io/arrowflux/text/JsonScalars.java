package io.arrowflux.text;

import io.arrowflux.column.Column;
import io.arrowflux.error.ArrowException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import tools.jackson.core.JsonGenerator;

/** Writes values that have no children as JSON, losing nothing. */
final class JsonScalars {
  /**
   * Above this scale, a decimal is printed with an exponent. A scale may be any int, so plain
   * digits could mean a billion zeros.
   */
  private static final int MOST_PLAIN_SCALE = 100;

  private JsonScalars() {}

  static void write(Column column, int row, JsonGenerator json) {
    Object value = naturalValue(column, row);
    if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Integer || value instanceof Long) {
      json.writeNumber(((Number) value).longValue());
    } else if (value instanceof Double number) {
      json.writeNumber(number.doubleValue());
    } else if (value instanceof Float number) {
      json.writeNumber(number.floatValue());
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof BigInteger number) {
      json.writeNumber(number);
    } else if (value instanceof BigDecimal number) {
      json.writeNumber(
          Math.abs((long) number.scale()) <= MOST_PLAIN_SCALE
              ? number.toPlainString()
              : number.toString());
    } else if (value instanceof byte[] bytes) {
      json.writeBinary(bytes);
    } else {
      json.writeString(iso8601(value));
    }
  }

  private static Object naturalValue(Column column, int row) {
    try {
      return Objects.requireNonNull(column.get(row));
    } catch (ArrowException beyondTheCalendar) {
      if (beyondTheCalendar.kind() != ArrowException.Kind.MISMATCH) {
        throw beyondTheCalendar;
      }
      return column.getLong(row);
    }
  }

  /** The local types' own {@code toString} would leave out zero seconds. */
  private static String iso8601(Object value) {
    if (value instanceof LocalDateTime wallClock) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(wallClock);
    }
    return value instanceof LocalTime time
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
        : value.toString();
  }
}
