package io.arrowflux.sql.dialect;

import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Texts;
import io.arrowflux.value.Times;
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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts what drivers return, objects or the database's text, into Java values that the {@code
 * value} package accepts. The column's builder then converts those to its type, exactly or with an
 * error.
 */
final class Conversions {
  private Conversions() {}

  /**
   * @param natural the Arrow type of the SQL type, which decides how a value that comes as text is
   *     parsed
   * @param zone the zone to assume for instants that come without one. If null, the wanted type's
   *     zone is used
   */
  static UnaryOperator<Object> of(DataType natural, DataType encoded, @Nullable ZoneId zone) {
    DataType wanted = LayoutKind.decoded(encoded);
    if (!wanted.children().isEmpty()) {
      UnaryOperator<Object> nested = nested(natural, wanted);
      return value ->
          nested.apply(value instanceof String text ? NestedText.parse(text, wanted) : value);
    } else if (wanted instanceof DataType.Utf8) {
      return Conversions::text;
    }
    DataType meant = natural instanceof DataType.Utf8 ? wanted : natural;
    UnaryOperator<Object> toward = toward(wanted, zone);
    return value ->
        toward.apply(value instanceof String text ? parse(text, meant, natural) : value);
  }

  private static Object parse(String text, DataType meant, DataType natural) {
    if (natural instanceof DataType.FloatingPoint real
        && Texts.number(text) instanceof BigDecimal) {
      // The database printed these digits from a float, so parse them as the nearest float.
      return real.bitWidth() == Double.SIZE
          ? (Object) Double.valueOf(text)
          : (Object) Float.valueOf(text);
    }
    return switch (Kind.of(meant)) {
      case BOOLEAN -> text.equals("t") || (!text.equals("f") && Texts.bool(text));
      case NUMBER -> Texts.number(text);
      case DATE, LOCAL_MOMENT, INSTANT -> SqlText.temporal(text);
      case TIME -> SqlText.time(text);
      case DURATION, INTERVAL -> SqlText.interval(text);
      case BYTES ->
          meant instanceof DataType.FixedSizeBinary && text.length() == 36
              ? UUID.fromString(text)
              : Texts.utf8(text);
      case TEXT, OTHER -> text;
    };
  }

  /**
   * The extra conversions that SQL needs: between booleans and the numbers 0 and 1, between times
   * of day and durations, and from a timestamp without a zone to an instant.
   */
  private static UnaryOperator<Object> toward(DataType wanted, @Nullable ZoneId given) {
    return switch (Kind.of(wanted)) {
      case BOOLEAN ->
          value ->
              value instanceof Number number
                  ? (Object) Texts.bool(Numbers.toBigInteger(number).toString())
                  : value;
      case NUMBER -> value -> value instanceof Boolean flag ? (Object) (flag ? 1 : 0) : value;
      case BYTES -> Conversions::bytes;
      case TIME -> value -> value instanceof Duration length ? SqlText.timeOfDay(length) : value;
      case DURATION, INTERVAL ->
          value -> value instanceof LocalTime time ? Duration.ofNanos(time.toNanoOfDay()) : value;
      case DATE, LOCAL_MOMENT -> Conversions::finite;
      case INSTANT -> {
        ZoneId zone = given != null ? given : ((DataType.Timestamp) wanted).zone().orElseThrow();
        yield value -> Times.toZoned(finite(value), zone);
      }
      case TEXT, OTHER -> value -> value;
    };
  }

  private static Object text(Object value) {
    if (value instanceof String || value instanceof byte[]) {
      return value;
    } else if (value instanceof ByteBuffer) {
      return bytes(value);
    } else if (value instanceof Object[] || value instanceof List) {
      throw new Misfit("the driver gives no text for an array");
    }
    return Texts.print(value instanceof OffsetDateTime moment ? moment.toInstant() : value);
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
    return value;
  }

  /**
   * Refuses PostgreSQL's infinity, which its drivers return as the least or greatest java.time
   * value.
   */
  private static Object finite(Object value) {
    int year =
        value instanceof LocalDateTime local
            ? local.getYear()
            : value instanceof OffsetDateTime moment
                ? moment.getYear()
                : value instanceof LocalDate day ? day.getYear() : 0;
    if (Math.abs(year) == Year.MAX_VALUE) {
      throw new Misfit("Arrow has no infinity");
    }
    return value;
  }

  private static UnaryOperator<Object> nested(DataType natural, DataType wanted) {
    List<Field> from = partsOf(natural);
    List<Field> to = partsOf(wanted);
    List<UnaryOperator<Object>> parts = new ArrayList<>();
    for (Field part : to) {
      // A PostgreSQL array may have more dimensions than its type says.
      DataType given =
          from.isEmpty()
              ? natural
              : from.size() == to.size() ? from.get(parts.size()).type() : DataType.UTF8;
      parts.add(of(given, part.type(), null));
    }
    return value -> {
      List<?> given =
          value instanceof Object[] array
              ? Arrays.asList(array)
              : value instanceof List<?> list ? list : null;
      if (given == null) {
        throw Misfit.otherKind();
      }
      List<@Nullable Object> values = new ArrayList<>(given.size());
      for (Object part : given) {
        values.add(part == null ? null : parts.get(values.size() % parts.size()).apply(part));
      }
      return wanted instanceof DataType.MapOf ? paired(values) : values;
    };
  }

  private static List<Field> partsOf(DataType type) {
    return type instanceof DataType.MapOf map ? List.of(map.key(), map.value()) : type.children();
  }

  private static Object paired(List<@Nullable Object> keysAndValues) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      map.put(keysAndValues.get(i), keysAndValues.get(i + 1));
    }
    return map;
  }
}
