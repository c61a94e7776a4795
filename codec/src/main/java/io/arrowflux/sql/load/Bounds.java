package io.arrowflux.sql.load;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.schema.DataType;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.SqlType;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks the limits that a declared SQL type has beyond its Arrow type: a text's length, and the
 * precision of a time or number.
 */
final class Bounds {
  private static final int NANO_DIGITS = 9;
  private static final int USUAL_DIGITS = 6;

  private final int length;
  private final int bytes;
  private final long nanosPerStep;
  private final int monthsPerStep;
  private final int scale;
  private final List<Bounds> parts;

  Bounds(Dialect dialect, SqlType type) {
    bytes = dialect.maxBytes(type);
    length = type.is(".*char.*") && type.precision() > 0 ? type.precision() : Integer.MAX_VALUE;
    nanosPerStep = nanosPerStep(type);
    monthsPerStep = type.is("interval year") ? 12 : 1;
    // The column's Arrow type does not carry a negative scale, nor the scale of a number with more
    // than 76 digits. In those cases the declared scale is checked here.
    scale =
        type.is("numeric|decimal")
                && type.scale() != SqlType.NONE
                && (type.scale() < 0 || type.precision() > 76)
            ? type.scale()
            : Integer.MAX_VALUE;
    parts = type.parts().values().stream().map(part -> new Bounds(dialect, part)).toList();
  }

  void check(Column values) {
    if (!limitsAnything()) {
      return;
    }
    boolean text = values.type() instanceof DataType.Utf8;
    for (int row = 0; row < values.length(); row++) {
      if (!values.isNull(row) && !(text && values.byteLength(row) <= Math.min(length, bytes))) {
        check(values.get(row));
      }
    }
  }

  private boolean limitsAnything() {
    return Math.min(length, bytes) < Integer.MAX_VALUE
        || nanosPerStep > 1
        || scale < Integer.MAX_VALUE
        || parts.stream().anyMatch(Bounds::limitsAnything);
  }

  private void check(@Nullable Object value) {
    if (value instanceof List<?> elements) {
      elements.forEach(
          each ->
              (each instanceof List && parts.get(0).parts.isEmpty() ? this : parts.get(0))
                  .check(each));
    } else if (value instanceof String text && text.codePointCount(0, text.length()) > length) {
      throw new Misfit("it is longer than " + length + " characters");
    } else if (value instanceof String text
        && bytes < Integer.MAX_VALUE
        && text.getBytes(StandardCharsets.UTF_8).length > bytes) {
      throw new Misfit("it is longer than " + bytes + " bytes");
    } else if (value != null && !isWholeStep(value)) {
      throw new Misfit(value + " would be rounded");
    }
  }

  private boolean isWholeStep(Object value) {
    if (value instanceof CalendarInterval interval) {
      return interval.nanos() % nanosPerStep == 0
          && interval.months() % monthsPerStep == 0
          && (nanosPerStep < Long.MAX_VALUE || interval.days() == 0);
    } else if (value instanceof Duration time) {
      return time.toNanosPart() % nanosPerStep == 0;
    } else if (value instanceof Temporal time && time.isSupported(ChronoField.NANO_OF_SECOND)) {
      return time.get(ChronoField.NANO_OF_SECOND) % nanosPerStep == 0;
    }
    return scale == Integer.MAX_VALUE
        || !(value instanceof Number number)
        || Numbers.toDecimal(number).signum() == 0
        || Numbers.toDecimal(number).stripTrailingZeros().scale() <= scale;
  }

  /**
   * The smallest step that the SQL type stores, in nanoseconds. It is 1 if the unit of the Arrow
   * type already enforces the step.
   */
  private static long nanosPerStep(SqlType type) {
    if (type.is("interval .*(year|month)")) {
      return Long.MAX_VALUE;
    } else if (type.is("interval .*(day|hour|minute)")) {
      return (type.is(".*day")
              ? ChronoUnit.DAYS
              : type.is(".*hour") ? ChronoUnit.HOURS : ChronoUnit.MINUTES)
          .getDuration()
          .toNanos();
    }
    int digits = type.scale() < 0 ? USUAL_DIGITS : Math.min(NANO_DIGITS, type.scale());
    boolean limits =
        type.is("interval.*") || (type.is("(time|datetime).*") && digits != USUAL_DIGITS);
    return limits ? BigInteger.TEN.pow(NANO_DIGITS - digits).longValue() : 1;
  }
}
