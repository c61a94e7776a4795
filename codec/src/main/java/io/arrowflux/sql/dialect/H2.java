package io.arrowflux.sql.dialect;

import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import io.arrowflux.value.Texts;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** H2, which follows the standard closely, and whose drivers give and take java.time exactly. */
public final class H2 extends Standard {
  private static final String COLUMNS =
      """
      SELECT table_schema, table_name, column_name, DATA_TYPE_SQL(table_schema, table_name, 'TABLE', dtd_identifier)
      FROM information_schema.columns
      WHERE lower(table_name) = lower(?) AND lower(table_schema) = lower(COALESCE(NULLIF(?, ''), CURRENT_SCHEMA))
      ORDER BY ordinal_position
      """;

  H2() {}

  @Override
  SqlType typeOf(Declaration column) {
    return SqlType.parse(column);
  }

  @Override
  @Nullable DataType scalar(SqlType type) {
    return switch (type.name()) {
      case "tinyint" -> DataType.INT8;
      case "decfloat" -> ANY_NUMBER;
      case "binary varying", "binary large object" -> DataType.BINARY;
      case "character",
          "character varying",
          "character large object",
          "varchar_ignorecase",
          "enum" ->
          DataType.UTF8;
      default -> type.is("interval.*") ? INTERVAL : super.scalar(type);
    };
  }

  @Override
  Getter getter(SqlType type, DataType natural) {
    Getter standard = super.getter(type, natural);
    if (standard == Getter.UNTRUSTED_TIME) {
      return natural instanceof DataType.Timestamp at
          ? at.timezone().isEmpty() ? Getter.DATE_TIME : Getter.OFFSET_DATE_TIME
          : natural instanceof DataType.Date ? Getter.DATE : Getter.TIME;
    }
    return type.is("decfloat") ? Getter.TEXT : type.is("uuid") ? Getter.OBJECT : standard;
  }

  @Override
  public @Nullable Field stored(Field source, SqlType type) {
    return type.is("binary")
        ? Field.nullable(source.name(), new DataType.FixedSizeBinary(Math.max(1, type.precision())))
        : super.stored(source, type);
  }

  @Override
  public Object parameter(SqlType type, Field field, Object value) {
    if (value instanceof List<?> elements) {
      SqlType item = type.parts().values().iterator().next();
      return elements.stream()
          .map(each -> each == null ? null : parameter(item, field.type().children().get(0), each))
          .toArray();
    } else if (value instanceof String text && type.is("json")) {
      return Texts.utf8(text); // H2 would store a text as one JSON string
    } else if (value instanceof byte[] bytes && type.is("uuid")) {
      return Fields.uuidOf(bytes);
    } else if (type.is("decfloat")
        && type.precision() > 0
        && value instanceof Number number
        && Numbers.toDecimal(number).stripTrailingZeros().precision() > type.precision()) {
      throw new Misfit("it would be rounded");
    }
    return value instanceof LocalDate || value instanceof LocalDateTime
        ? value
        : value instanceof Instant instant
            ? instant.atOffset(ZoneOffset.UTC)
            : super.parameter(type, field, value);
  }

  /**
   * Fills in H2's defaults: a TIME without declared digits has no fraction of a second, and a
   * NUMERIC without them is a whole number.
   */
  @Override
  public Flux<TableColumn> columns(Console console, @Nullable String schema, String table) {
    return console
        .ask(COLUMNS, table, Objects.requireNonNullElse(schema, ""))
        .map(
            line ->
                new TableColumn(
                    line.subList(0, 2),
                    line.get(2),
                    SqlType.parse(
                        line.get(3)
                            .replaceAll("\\bTIME\\b(?![(\"]| ZONE)", "TIME(0)")
                            .replaceAll("\\b(NUMERIC|DECIMAL)\\b(?![(\"])", "NUMERIC(100000,0)")),
                    false));
  }

  @Override
  public @Nullable String declaration(Field field, boolean inKey) {
    Field element = Fields.elementOf(field);
    String type = Fields.standardType(field);
    if (element != null && !Fields.standardType(element).equals("json")) {
      return declaration(element, false) + " array";
    }
    return switch (type) {
      case "text" -> "varchar";
      case "blob" -> "varbinary";
      case "uuid", "json" -> type;
      case "interval" ->
          LayoutKind.decoded(field.type())
                  .equals(new DataType.Interval(DataType.Interval.Unit.YEAR_MONTH))
              ? "interval month(18)"
              : "interval day(18) to second(9)";
      default ->
          type.replaceFirst("^time(stamp)?", Fields.hasNanoseconds(field) ? "$0(9)" : "$0(6)");
    };
  }

  @Override
  public String upsert(String table, List<String> columns, List<String> key, String rows) {
    return "MERGE INTO %s (%s) KEY (%s) VALUES %s"
        .formatted(table, String.join(", ", columns), String.join(", ", key), rows);
  }

  /**
   * H2's R2DBC driver splits a statement at any semicolon, even within quotes. So a semicolon in a
   * name is written as a Unicode escape.
   */
  @Override
  public String quoted(String name) {
    String quoted = super.quoted(name);
    return name.contains(";") ? "U&" + quoted.replace("\\", "\\\\").replace(";", "\\003b") : quoted;
  }
}
