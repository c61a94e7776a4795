package io.arrowflux.sql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.schema.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns what drivers give, which is objects or text, into what a column's builder takes. Any other
 * value is passed on, for the builder to refuse.
 */
final class Conversions {
  private Conversions() {}

  /** The conversion for a whole column, whose nested values may come as text. */
  static UnaryOperator<Object> forColumn(DataType type) {
    UnaryOperator<Object> conversion = to(type);
    if (!ResultColumn.isNested(type) || type instanceof DataType.RunEndEncoded) {
      return conversion;
    }
    return value ->
        conversion.apply(value instanceof String text ? NestedText.parse(text, type) : value);
  }

  private static UnaryOperator<Object> to(DataType type) {
    if (type instanceof DataType.Utf8) {
      return Conversions::text;
    } else if (type instanceof DataType.Int) {
      return Conversions::integer;
    } else if (type instanceof DataType.Decimal) {
      return Conversions::decimal;
    } else if (type instanceof DataType.FloatingPoint real) {
      return value -> real(value, real.bitWidth());
    } else if (type instanceof DataType.Bool) {
      return Conversions::bool;
    } else if (type instanceof DataType.Binary) {
      return Conversions::bytes;
    } else if (type instanceof DataType.FixedSizeBinary) {
      return value -> bytes(value instanceof String text ? UUID.fromString(text) : value);
    } else if (type instanceof DataType.Date) {
      return Conversions::date;
    } else if (type instanceof DataType.Time) {
      return value -> value instanceof String text ? LocalTime.parse(text) : value;
    } else if (type instanceof DataType.Timestamp timestamp) {
      return timestamp(timestamp.zone().orElse(null));
    } else if (type instanceof DataType.Interval) {
      return value -> SqlText.interval(value.toString());
    } else if (type instanceof DataType.Duration) {
      return value -> duration(SqlText.interval(value.toString()));
    } else if (type instanceof DataType.Dictionary dictionary) {
      return to(dictionary.values());
    } else if (type instanceof DataType.RunEndEncoded runs) {
      return to(runs.values().type());
    } else if (type instanceof DataType.MapOf map) {
      return map(to(map.key().type()), to(map.value().type()));
    } else if (type instanceof DataType.Struct struct) {
      return struct(struct.children().stream().map(member -> to(member.type())).toList());
    }
    return type.children().size() == 1 ? list(type.children().get(0).type()) : value -> value;
  }

  private static Object text(Object value) {
    if (value instanceof String || value instanceof byte[]) {
      return value;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof ByteBuffer) {
      return bytes(value);
    } else if (value instanceof Object[] elements) {
      return Arrays.deepToString(elements);
    }
    String unbounded = unbounded(value);
    if (unbounded != null) {
      return unbounded;
    }
    return (value instanceof OffsetDateTime moment ? moment.toInstant() : value).toString();
  }

  private static Object integer(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return decimal(value) instanceof BigDecimal number ? number.toBigIntegerExact() : value;
  }

  private static Object decimal(Object value) {
    if (value instanceof String || value instanceof Double || value instanceof Float) {
      try {
        return new BigDecimal(value.toString());
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(value + " is not a finite number", e);
      }
    }
    return value;
  }

  private static Object real(Object value, int bitWidth) {
    if (value instanceof String text) {
      String spelt = text.replaceFirst("inf$", "Infinity").replace("nan", "NaN"); // DuckDB's
      return bitWidth == Double.SIZE ? Double.parseDouble(spelt) : Float.parseFloat(spelt);
    }
    return value instanceof Number number ? number.doubleValue() : value;
  }

  private static Object bool(Object value) {
    return switch (value.toString()) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> value;
    };
  }

  private static Object bytes(Object value) {
    if (value instanceof UUID id) {
      return ByteBuffer.allocate(2 * Long.BYTES)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(buffer.position(), bytes);
      return bytes;
    }
    return value instanceof String text ? text.getBytes(UTF_8) : value;
  }

  private static Object date(Object value) {
    Object day = finite(value instanceof String text ? SqlText.temporal(text) : value);
    return day instanceof LocalDateTime time && time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate()
        : day;
  }

  /** A reading without a zone is taken to be in the type's, if the user chose one. */
  private static UnaryOperator<Object> timestamp(@Nullable ZoneId zone) {
    return value -> {
      Object time = finite(value instanceof String text ? SqlText.temporal(text) : value);
      time = time instanceof LocalDate day ? day.atStartOfDay() : time;
      return zone != null && time instanceof LocalDateTime local ? local.atZone(zone) : time;
    };
  }

  private static Duration duration(CalendarInterval interval) {
    if (interval.months() != 0) {
      throw new IllegalArgumentException("months have no fixed length");
    }
    return Duration.ofDays(interval.days()).plusNanos(interval.nanos());
  }

  private static Object finite(Object value) {
    String unbounded = unbounded(value);
    if (unbounded != null) {
      throw new IllegalArgumentException("Arrow has no " + unbounded);
    }
    return value;
  }

  /** PostgreSQL's word for a value that its drivers give as a limit of java.time. */
  private static @Nullable String unbounded(Object value) {
    int year = 0;
    if (value instanceof LocalDateTime time) {
      year = time.getYear();
    } else if (value instanceof OffsetDateTime time) {
      year = time.getYear();
    } else if (value instanceof LocalDate day) {
      year = day.getYear();
    }
    return year == Year.MAX_VALUE ? "infinity" : year == Year.MIN_VALUE ? "-infinity" : null;
  }

  private static UnaryOperator<Object> list(DataType elementType) {
    UnaryOperator<Object> conversion = to(elementType);
    UnaryOperator<Object> element =
        value -> {
          if (value instanceof Object[] && !ResultColumn.isNested(elementType)) {
            throw NestedText.tooDeep();
          }
          return conversion.apply(value);
        };
    return value -> converted(parts(value), index -> element);
  }

  private static UnaryOperator<Object> struct(List<UnaryOperator<Object>> members) {
    return value -> converted(parts(value), members::get);
  }

  private static UnaryOperator<Object> map(UnaryOperator<Object> key, UnaryOperator<Object> value) {
    return given -> {
      List<@Nullable Object> parts = converted(parts(given), i -> i % 2 == 0 ? key : value);
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = 0; i < parts.size(); i += 2) {
        map.put(parts.get(i), parts.get(i + 1));
      }
      return map;
    };
  }

  private static List<?> parts(Object value) {
    if (value instanceof Object[] elements) {
      return Arrays.asList(elements);
    } else if (value instanceof List<?> elements) {
      return elements;
    }
    throw new IllegalArgumentException("expected a nested value, found " + value);
  }

  private static List<@Nullable Object> converted(
      List<?> parts, IntFunction<UnaryOperator<Object>> conversionAt) {
    List<@Nullable Object> values = new ArrayList<>(parts.size());
    for (Object part : parts) {
      values.add(part == null ? null : conversionAt.apply(values.size()).apply(part));
    }
    return values;
  }
}
