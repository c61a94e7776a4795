package io.arrowflux.sql.dialect;

import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * DuckDB. Its driver converts time objects through the JVM's zone, so they can be wrong. The text
 * and the raw counts that it gives are exact.
 */
public final class DuckDb extends Dialect {
  private static final String COLUMNS =
      """
      SELECT database_name, schema_name, table_name, column_name, data_type,
        table_oid IN (SELECT table_oid FROM duckdb_tables()) AND column_default IS NULL
      FROM duckdb_columns() WHERE lower(table_name) = lower(?) AND %s
      QUALIFY database_name = 'temp' OR NOT bool_or(database_name = 'temp') OVER ()
      ORDER BY column_index
      """;

  DuckDb() {}

  @Override
  @Nullable DataType scalar(SqlType type) {
    return switch (type.name()) {
      case "null" -> DataType.NULL;
      case "boolean" -> DataType.BOOL;
      case "tinyint" -> DataType.INT8;
      case "smallint" -> DataType.INT16;
      case "integer" -> DataType.INT32;
      case "bigint" -> DataType.INT64;
      case "utinyint" -> DataType.UINT8;
      case "usmallint" -> DataType.UINT16;
      case "uinteger" -> DataType.UINT32;
      case "ubigint" -> DataType.UINT64;
      case "hugeint" -> OpenNumbers.decimal(38, 0); // as DuckDB itself exports its sums
      case "uhugeint" -> OpenNumbers.decimal(39, 0);
      case "bignum" -> ANY_NUMBER;
      case "float" -> DataType.FLOAT32;
      case "double" -> DataType.FLOAT64;
      case "decimal" -> decimalOf(type);
      case "date" -> DataType.DATE32;
      case "time" -> new DataType.Time(TimeUnit.MICROSECOND);
      case "time_ns" -> new DataType.Time(TimeUnit.NANOSECOND);
      case "timestamp" -> new DataType.Timestamp(TimeUnit.MICROSECOND, "");
      case "timestamp_s" -> new DataType.Timestamp(TimeUnit.SECOND, "");
      case "timestamp_ms" -> new DataType.Timestamp(TimeUnit.MILLISECOND, "");
      case "timestamp_ns" -> new DataType.Timestamp(TimeUnit.NANOSECOND, "");
      case "timestamp with time zone" -> new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case "interval" -> INTERVAL;
      case "blob" -> DataType.BINARY;
      case "varchar", "enum", "time with time zone", "bit" -> DataType.UTF8;
      default -> null;
    };
  }

  /**
   * Marks a type that has both a list of JSON and times as unknown. DuckDB's text of a list does
   * not quote JSON, so such a list must be fetched as objects, and its objects for times can be
   * wrong.
   */
  @Override
  SqlType typeOf(Declaration column) {
    SqlType type = super.typeOf(column);
    return hasListOfJson(type) && type.has("(date|time).*")
        ? SqlType.of("list of json and times", 0, SqlType.NONE)
        : type;
  }

  @Override
  Getter getter(SqlType type, DataType natural) {
    if (!type.parts().isEmpty()) {
      return hasListOfJson(type) ? Getter.OBJECT : Getter.TEXT;
    }
    return switch (type.name()) {
      case "timestamp", "timestamp with time zone", "timestamp_s", "timestamp_ms", "timestamp_ns" ->
          Getter.DUCKDB_TIMESTAMP;
      case "date" -> Getter.DUCKDB_DATE;
      case "ubigint", "hugeint", "uhugeint", "decimal" -> Getter.OBJECT;
      case "bignum" -> Getter.TEXT;
      default -> super.getter(type, natural);
    };
  }

  @Override
  public @Nullable Field stored(Field source, SqlType type) {
    return type.is("time with time zone")
        ? null
        : super.stored(source, type.is("hugeint") ? SqlType.of("decimal", 39, 0) : type);
  }

  @Override
  public Object parameter(SqlType type, Field field, Object value) {
    boolean primitive =
        value instanceof Integer
            || value instanceof Long
            || value instanceof Double
            || value instanceof Float
            || value instanceof Boolean;
    return primitive || (value instanceof byte[] && type.is("blob"))
        ? value
        : Literals.DUCKDB.of(field, value);
  }

  /** A text that is cast to a list of JSON is taken for one JSON document. */
  @Override
  public String placeholder(SqlType type, String marker) {
    return hasListOfJson(type) ? "CAST(" + marker + " AS " + asTexts(type) + ")" : marker;
  }

  @Override
  public Flux<TableColumn> columns(Console console, @Nullable String schema, String table) {
    Flux<List<String>> lines =
        schema == null
            ? console.ask(COLUMNS.formatted("in_search_path(database_name, schema_name)"), table)
            : console.ask(
                COLUMNS.formatted(
                    "lower(?) IN (lower(database_name || '.' || schema_name), CASE WHEN database_name = current_database() THEN lower(schema_name) END, CASE WHEN schema_name = 'main' THEN lower(database_name) END)"),
                table,
                schema);
    return lines.map(
        line ->
            new TableColumn(
                line.subList(0, 3),
                line.get(3),
                SqlType.parse(line.get(4)),
                line.get(5).equals("true")));
  }

  @Override
  public String declaration(Field field, boolean inKey) {
    DataType type = LayoutKind.decoded(field.type());
    Field element = Fields.elementOf(field);
    if (element != null) {
      return declaration(element, false) + "[]";
    } else if (type instanceof DataType.MapOf map) {
      return "map(" + declaration(map.key(), false) + ", " + declaration(map.value(), false) + ")";
    } else if (type instanceof DataType.Struct) {
      return type.children().stream()
          .map(member -> quoted(member.name()) + " " + declaration(member, false))
          .collect(Collectors.joining(", ", "struct(", ")"));
    }
    String standard = Fields.standardType(field);
    return type.equals(DataType.UINT64)
        ? "ubigint"
        : standard.matches("time|timestamp") && Fields.hasNanoseconds(field)
            ? standard + "_ns"
            : standard;
  }

  private static boolean hasListOfJson(SqlType type) {
    return type.parts().values().stream()
        .anyMatch(part -> (type.is("array") && part.is("json")) || hasListOfJson(part));
  }

  private String asTexts(SqlType type) {
    List<String> parts =
        type.parts().entrySet().stream()
            .map(
                part ->
                    (type.is("struct") ? quoted(part.getKey()) + " " : "")
                        + asTexts(part.getValue()))
            .toList();
    return parts.isEmpty()
        ? "varchar"
        : type.is("array")
            ? parts.get(0) + "[]"
            : type.name() + "(" + String.join(", ", parts) + ")";
  }
}
