package io.arrowflux.sql.dialect;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** PostgreSQL. Its text of a value is exact, and it reads a bound text as the column's type. */
public final class PostgreSql extends Dialect {
  private static final int SCALE_BITS = 11;

  /**
   * Lists a table's columns. A domain counts as its base type, and an enum as text. The last column
   * says whether COPY may be used: COPY bypasses rules and row security.
   */
  private static final String COLUMNS =
      """
      SELECT n.nspname::text, c.relname::text, a.attname::text,
        CASE WHEN b.typtype = 'e' THEN 'text'
          ELSE format_type(b.oid, CASE WHEN t.typtype = 'd' THEN t.typtypmod ELSE a.atttypmod END) END,
        (c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT c.relrowsecurity
          AND a.attidentity <> 'a' AND a.attgenerated = '')::text
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        JOIN pg_type t ON t.oid = a.atttypid
        JOIN pg_type b ON b.oid = CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.oid END
      WHERE c.relkind IN ('r', 'p', 'v', 'f') AND c.relname IN (?, lower(?)) AND %s
      ORDER BY a.attnum
      """;

  PostgreSql() {}

  @Override
  SqlType typeOf(Declaration column) {
    String name = column.typeName().toLowerCase(Locale.ROOT);
    // JDBC writes an array as _int4, and R2DBC as INT4_ARRAY. R2DBC has only a number for a user's
    // type.
    boolean array = column.standardName().equals("array");
    int unused = Integer.SIZE - SCALE_BITS;
    SqlType type =
        SqlType.of(
            array ? name.replaceFirst("^_|_array$", "") : name,
            column.precision(),
            column.scale() << unused >> unused); // the drivers lose a negative scale's sign
    boolean isEnum = column.standardName().equals("varchar") && !type.is("uuid|jsonb?");
    if (isEnum
        || (field("", type) == null
            && ((array && !type.is("box")) || type.is("\\d+")))) { // box arrays do not use commas
      type = SqlType.of("text", 0, SqlType.NONE);
    }
    return array ? SqlType.arrayOf(type) : type;
  }

  @Override
  @Nullable DataType scalar(SqlType type) {
    return switch (type.name().replaceFirst("^interval .*", "interval")) {
      case "bool", "boolean" -> DataType.BOOL;
      case "int2", "smallint", "smallserial" -> DataType.INT16;
      case "int4", "integer", "serial" -> DataType.INT32;
      case "int8", "bigint", "bigserial" -> DataType.INT64;
      case "oid" -> DataType.UINT32;
      case "float4", "real" -> DataType.FLOAT32;
      case "float8", "double precision" -> DataType.FLOAT64;
      case "numeric" -> decimalOf(type);
      case "date" -> DataType.DATE32;
      case "time", "time without time zone" -> new DataType.Time(TimeUnit.MICROSECOND);
      case "timestamp", "timestamp without time zone" ->
          new DataType.Timestamp(TimeUnit.MICROSECOND, "");
      case "timestamptz", "timestamp with time zone" ->
          new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case "interval" -> INTERVAL;
      case "bytea" -> DataType.BINARY;
      case "text",
          "varchar",
          "character varying",
          "character",
          "char",
          "bpchar",
          "name",
          "citext" ->
          DataType.UTF8;
      // Arrow has no type for these, and their text loses nothing.
      case "timetz", "bit", "varbit", "xml", "inet", "cidr", "macaddr" -> DataType.UTF8;
      default -> null;
    };
  }

  /**
   * Fetches arrays, numerics and times as text. The drivers' objects cannot hold 24:00, NaN or an
   * inet's mask, and their arrays depend on the JVM's zone.
   */
  @Override
  Getter getter(SqlType type, DataType natural) {
    return type.is("array|numeric|time") ? Getter.TEXT : super.getter(type, natural);
  }

  @Override
  Getter textGetter(SqlType type, DataType natural) {
    return type.is("bool|bytea") ? getter(type, natural) : Getter.TEXT;
  }

  /**
   * A PostgreSQL array column takes any number of dimensions, so the source field decides how deep
   * the lists nest.
   */
  @Override
  public @Nullable Field stored(Field source, SqlType type) {
    Field element = Fields.elementOf(source);
    if (element == null || !type.is("array")) {
      return super.stored(source, type);
    }
    SqlType item = type.parts().values().iterator().next();
    Field inner = stored(element.withName("item"), Fields.elementOf(element) == null ? item : type);
    return Field.nullable(
        source.name(),
        new DataType.ListOf(inner == null ? Field.nullable("item", DataType.UTF8) : inner, false));
  }

  @Override
  public Object parameter(SqlType type, Field field, Object value) {
    return Literals.POSTGRESQL.of(field, value);
  }

  @Override
  public Flux<TableColumn> columns(Console console, @Nullable String schema, String table) {
    Flux<List<String>> lines =
        schema == null
            ? console.ask(COLUMNS.formatted("pg_table_is_visible(c.oid)"), table, table)
            : console.ask(
                COLUMNS.formatted(
                    "(n.nspname IN (?, lower(?)) OR ? = 'pg_temp' AND n.oid = pg_my_temp_schema())"),
                table,
                table,
                schema,
                schema,
                schema);
    return lines.map(
        line ->
            new TableColumn(
                line.subList(0, 2),
                line.get(2),
                SqlType.parse(line.get(3)),
                line.get(4).equals("true")));
  }

  @Override
  public String declaration(Field field, boolean inKey) {
    Field element = Fields.elementOf(field);
    String type = Fields.standardType(field);
    if (element != null && !Fields.standardType(element).equals("json")) {
      return declaration(element, false) + "[]";
    }
    return switch (type) {
      case "blob" -> "bytea";
      case "json" -> Fields.is(Extension.JSON, field) ? "json" : "jsonb";
      default -> type;
    };
  }

  @Override
  public int maxBytes(SqlType type) {
    return type.is("name") ? 63 : type.is("char") ? 1 : Integer.MAX_VALUE;
  }
}
