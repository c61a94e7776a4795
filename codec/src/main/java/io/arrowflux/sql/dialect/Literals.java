package io.arrowflux.sql.dialect;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value as the text that a database reads back exactly. The text is bound as a parameter,
 * and never pasted into the SQL.
 */
enum Literals {
  POSTGRESQL('"'),
  DUCKDB('\'');

  private static final HexFormat EACH_BYTE_PREFIXED = HexFormat.of().withPrefix("\\x");
  private static final DateTimeFormatter DATE =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 10, SignStyle.NORMAL)
          .appendPattern("-MM-dd")
          .toFormatter(Locale.ROOT);

  private final String quote;

  Literals(char quote) {
    this.quote = String.valueOf(quote);
  }

  String of(Field field, Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof Double || value instanceof Float) {
      return value.toString();
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof LocalDate day) {
      return withEra(day, "");
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return timestamp(time, "");
    } else if (value instanceof Instant instant) {
      return timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), "+00");
    } else if (value instanceof Duration time) {
      return SqlText.clock(time);
    } else if (value instanceof CalendarInterval interval) {
      String time = SqlText.clock(Duration.ofNanos(interval.nanos()));
      // Sign every part. With PostgreSQL's SQL-standard interval style, a sign on the first part
      // alone would apply to all parts.
      String plus = this == POSTGRESQL ? "+" : "";
      return interval.months()
          + " months "
          + (interval.days() < 0 ? "" : plus)
          + interval.days()
          + " days "
          + (interval.nanos() < 0 ? "" : plus)
          + time;
    } else if (Fields.is(Extension.UUID, field)) {
      return Fields.uuidOf((byte[]) value).toString();
    } else if (value instanceof byte[] bytes) {
      return this == DUCKDB
          ? EACH_BYTE_PREFIXED.formatHex(bytes)
          : "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof List<?> elements) {
      return list(partsOf(field).get(0), elements);
    } else if (value instanceof Map<?, ?> entries) {
      return entries(field, entries);
    }
    return value.toString();
  }

  private String timestamp(LocalDateTime time, String offset) {
    return withEra(
        time.toLocalDate(), " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + offset);
  }

  private String withEra(LocalDate day, String time) {
    if (day.getYear() > 0) {
      return DATE.format(day) + time;
    }
    return DATE.format(day) + (this == DUCKDB ? " (BC)" + time : time + " BC");
  }

  private String list(Field element, List<?> elements) {
    var text = this == DUCKDB ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
    elements.forEach(each -> text.add(part(element, each)));
    return text.toString();
  }

  /** The members of a struct, or the entries of a map. */
  private String entries(Field field, Map<?, ?> entries) {

    List<Field> children = partsOf(field);
    var text = new StringJoiner(",", "{", "}");
    if (field.type() instanceof DataType.MapOf) {
      entries.forEach(
          (key, value) ->
              text.add(part(children.get(0), key) + "=" + part(children.get(1), value)));
    } else {
      children.forEach(
          member ->
              text.add(quoted(member.name()) + ":" + part(member, entries.get(member.name()))));
    }
    return text.toString();
  }

  private String part(Field field, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = of(field, value);
    return value instanceof List || value instanceof Map ? text : quoted(text);
  }

  private String quoted(String text) {
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote;
  }

  private static List<Field> partsOf(Field field) {
    return field.type() instanceof DataType.MapOf map
        ? List.of(map.key(), map.value())
        : field.type().children();
  }
}
