package io.arrowflux.sql.internal;

import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a column's natural values into parameters that a driver passes on unchanged. */
final class BoundValues {
  private BoundValues() {}

  static @Nullable Object of(Dialect dialect, Field field, @Nullable Object natural) {
    if (natural == null) {
      return null;
    }
    Object value = withMeaning(field, natural);
    if (dialect == Dialect.POSTGRESQL) {
      return Literals.POSTGRESQL.of(field, value); // the server reads it as the column's type
    } else if (dialect == Dialect.DUCKDB) {
      boolean primitive =
          value instanceof Integer
              || value instanceof Long
              || value instanceof Double
              || value instanceof Float
              || value instanceof Boolean
              || value instanceof byte[];
      return primitive ? value : Literals.DUCKDB.of(field, value);
    }
    return standard(dialect, field, value);
  }

  /** A UUID for the bytes of one; else the value itself. */
  static Object withMeaning(Field field, Object value) {
    if (value instanceof byte[] bytes && is(Extension.UUID, field)) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong());
    }
    return value;
  }

  /** The fields nested in a value of this field, however it is encoded. */
  static List<Field> children(Field field) {
    if (field.type() instanceof DataType.Dictionary dictionary) {
      return children(field.withType(dictionary.values()));
    } else if (field.type() instanceof DataType.RunEndEncoded runs) {
      return children(runs.values());
    } else if (field.type() instanceof DataType.Union) {
      throw UNSUPPORTED.because("a nested value in a union cannot be inserted");
    }
    return field.type() instanceof DataType.MapOf map
        ? map.entries().type().children()
        : field.type().children();
  }

  private static Object standard(Dialect dialect, Field field, Object value) {
    if (value instanceof Instant instant) {
      return instant.atOffset(ZoneOffset.UTC);
    } else if (value instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (value instanceof UUID && dialect != Dialect.H2) {
      return value.toString();
    } else if (value instanceof String text && dialect == Dialect.H2 && is(Extension.JSON, field)) {
      return text.getBytes(UTF_8); // H2 would store text as one JSON string
    } else if (value instanceof CalendarInterval interval) {
      return amount(interval);
    } else if (value instanceof List<?> elements) {
      Field element = children(field).get(0);
      return elements.stream().map(each -> of(dialect, element, each)).toArray();
    } else if (value instanceof Map) {
      throw UNSUPPORTED.because("%s cannot be inserted into this database", field.type());
    }
    return value;
  }

  /** Standard SQL has intervals of months and intervals of time, and no mixture. */
  private static Object amount(CalendarInterval interval) {
    if (interval.months() == 0) {
      return Duration.ofDays(interval.days()).plusNanos(interval.nanos());
    } else if (interval.days() == 0 && interval.nanos() == 0) {
      return Period.ofMonths(interval.months());
    }
    throw UNSUPPORTED.because(
        "this database has no interval of both months and time: %s", interval);
  }

  private static boolean is(Extension extension, Field field) {
    return field.extension().equals(Optional.of(extension));
  }
}
