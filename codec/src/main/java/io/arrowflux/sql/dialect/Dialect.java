package io.arrowflux.sql.dialect;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One database's types and statements. What is not overridden is standard SQL.
 *
 * <p>A type is described once, by {@link #scalar}. A result's column is read as that Arrow type,
 * and an insert casts its values to it first, so that nothing is left for the database to round.
 */
public abstract class Dialect {
  private static final int MICROSECOND_DIGITS = 6;

  /** A placeholder type for a decimal that has no declared digits, or more than Arrow holds. */
  static final DataType ANY_NUMBER = new DataType.Decimal(76, 1_000, 256);

  static final DataType INTERVAL = new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO);

  /** Chooses the dialect by the product name that the driver reports. */
  public static Mono<Dialect> of(String product, Console console) {
    String name = product.toLowerCase(Locale.ROOT);
    if (name.contains("mysql") || name.contains("mariadb")) {
      return MySql.on(console);
    }
    return Mono.just(
        name.contains("postgresql")
            ? new PostgreSql()
            : name.contains("duckdb")
                ? new DuckDb()
                : name.contains("sqlite")
                    ? new Sqlite()
                    : name.equals("h2") ? new H2() : new Standard());
  }

  /**
   * How to read a column of a result.
   *
   * @param chosen the type that the user wants it as
   */
  public Reading reading(Declaration column, @Nullable DataType chosen) {
    SqlType type = typeOf(column);
    String name = column.name();
    Field natural = field(name, type);
    if (chosen != null && (natural == null || !chosen.equals(natural.type()))) {
      DataType given = natural == null ? DataType.UTF8 : natural.type();
      Getter getter =
          natural == null && chosen instanceof DataType.Binary
              ? Getter.BYTES
              : natural == null
                  ? Getter.TEXT
                  : LayoutKind.decoded(chosen) instanceof DataType.Utf8
                      ? textGetter(type, given)
                      : getter(type, given);
      return new Reading(
          Field.nullable(name, chosen),
          given,
          getter,
          Conversions.of(given, chosen, zoneOf(type)),
          null);
    } else if (natural == null) {
      throw ArrowException.Kind.UNSUPPORTED
          .because(
              "no Arrow type is known for the SQL type %s; cast it in the query, or read it as text with withType(\"%s\", DataType.UTF8)",
              column.typeName(), name)
          .inField(name);
    }
    Getter getter = getter(type, natural.type());
    return OpenNumbers.isIn(natural.type())
        ? Reading.inferred(
            natural,
            getter,
            (values, all) -> Reading.of(OpenNumbers.decide(natural, values, all), getter))
        : new Reading(
            natural,
            natural.type(),
            getter,
            Conversions.of(natural.type(), natural.type(), zoneOf(type)),
            null);
  }

  /** The getter for an element of an array or a member of a row. */
  public Getter partGetter(DataType part) {
    return getter(SqlType.of("", 0, SqlType.NONE), part);
  }

  /**
   * The Arrow field that holds what a column of this type stores; null if only text can be bound.
   */
  public @Nullable Field stored(Field source, SqlType type) {
    return field(source.name(), type);
  }

  /**
   * A parameter for a value of a {@link #stored} field.
   *
   * @throws Misfit if the database would change it
   */
  public abstract Object parameter(SqlType type, Field field, Object value);

  /**
   * Converts a query parameter that the user gave into a value that the driver binds. An Instant
   * becomes an OffsetDateTime, because JDBC does not list Instant among its types.
   */
  public Object queryParameter(Object value) {
    return value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
  }

  /**
   * Converts an Arrow value into a parameter of a user's statement, where the SQL type of the
   * parameter is not known.
   */
  public final Object parameter(Field field, Object value) {
    if (value instanceof Instant && this instanceof MySql) {
      return queryParameter(value);
    }
    SqlType unknown =
        SqlType.of(
            Fields.is(Extension.UUID, field) ? "uuid" : value instanceof byte[] ? "blob" : "text",
            0,
            SqlType.NONE);
    return parameter(
        value instanceof List ? SqlType.arrayOf(unknown) : unknown,
        field.withType(LayoutKind.decoded(field.type())),
        value);
  }

  /** The SQL text that stands for one parameter of this column type in a statement. */
  public String placeholder(SqlType type, String marker) {
    return marker;
  }

  /**
   * The columns of the tables of this name, in any letter case. If {@code schema} is null, only
   * tables that can be named without a schema count.
   */
  public abstract Flux<TableColumn> columns(Console console, @Nullable String schema, String table);

  /**
   * Sets a connection up for inserts into a table. Fails if the inserts could change values or
   * could not be rolled back.
   */
  public Mono<Void> prepareInserts(
      Console console,
      List<String> table,
      List<String> columns,
      List<String> key,
      boolean allOrNothing) {
    return Mono.empty();
  }

  /** The type of a new table's column; null if the database has none that holds the field. */
  public abstract @Nullable String declaration(Field field, boolean inKey);

  /** How the database spells a name that is written without quotes. */
  public String folded(String name) {
    return name;
  }

  /** Whether CREATE TABLE can be rolled back. In the other databases it commits the transaction. */
  public boolean canUndoCreate() {
    return true;
  }

  /** How many values one INSERT should hold. Some drivers run a batch one statement at a time. */
  public int valuesPerStatement() {
    return 1024;
  }

  /** An INSERT that replaces the rows with equal keys. All names are quoted. */
  public String upsert(String table, List<String> columns, List<String> key, String rows) {
    String changes =
        columns.stream()
            .filter(column -> !key.contains(column))
            .map(column -> column + " = excluded." + column)
            .collect(Collectors.joining(", "));
    return insert(table, columns, rows)
        + " ON CONFLICT ("
        + String.join(", ", key)
        + ") DO "
        + (changes.isEmpty() ? "NOTHING" : "UPDATE SET " + changes);
  }

  public final String insert(String table, List<String> columns, String rows) {
    return "INSERT INTO " + table + " (" + String.join(", ", columns) + ") VALUES " + rows;
  }

  public String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public final String quoted(List<String> path) {
    return path.stream().map(this::quoted).collect(Collectors.joining("."));
  }

  SqlType typeOf(Declaration column) {
    return SqlType.parse(column);
  }

  /** The Arrow type that holds every value of a type without parts; null if there is none. */
  abstract @Nullable DataType scalar(SqlType type);

  Getter getter(SqlType type, DataType natural) {
    if (natural instanceof DataType.FloatingPoint real) {
      return real.bitWidth() == Double.SIZE ? Getter.DOUBLE : Getter.FLOAT;
    } else if (natural instanceof DataType.Int) {
      return natural.equals(DataType.UINT64) ? Getter.DECIMAL : Getter.LONG;
    }
    return switch (Kind.of(natural)) {
      case BOOLEAN -> Getter.BOOLEAN;
      case NUMBER -> Getter.DECIMAL;
      case BYTES -> natural instanceof DataType.Binary ? Getter.BYTES : Getter.OBJECT;
      case DATE -> Getter.DATE;
      case TIME -> Getter.TIME;
      case LOCAL_MOMENT -> Getter.DATE_TIME;
      case INSTANT -> Getter.OFFSET_DATE_TIME;
      case TEXT, DURATION, INTERVAL -> Getter.TEXT;
      case OTHER -> natural.children().isEmpty() ? Getter.OBJECT : Getter.PARTS;
    };
  }

  /** The getter for a column that the user wants as text. */
  Getter textGetter(SqlType type, DataType natural) {
    return natural.children().isEmpty() ? getter(type, natural) : Getter.TEXT;
  }

  /** The zone of an instant that the database shows without one. */
  @Nullable ZoneId zoneOf(SqlType type) {
    return null;
  }

  final @Nullable Field field(String name, SqlType type) {
    if (type.is("uuid")) {
      return Extension.UUID.field(name);
    } else if (type.is("jsonb?")) {
      return Extension.JSON.field(name);
    }
    List<Field> parts = new ArrayList<>();
    for (Map.Entry<String, SqlType> part : type.parts().entrySet()) {
      Field field = field(part.getKey(), part.getValue());
      if (field == null) {
        return null;
      }
      parts.add(field);
    }
    DataType whole = parts.isEmpty() ? scalar(type) : nested(type, parts);
    return whole == null ? null : Field.nullable(name, whole);
  }

  static TimeUnit unitOf(SqlType type) {
    return type.scale() > MICROSECOND_DIGITS ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
  }

  static DataType decimalOf(SqlType type) {
    int scale = type.scale() == SqlType.NONE ? 0 : type.scale();
    long digits = Math.max((long) type.precision() - scale, 0) + Math.max(scale, 0);
    return type.precision() <= 0 || digits > OpenNumbers.MOST_DIGITS
        ? ANY_NUMBER
        : OpenNumbers.decimal((int) digits, Math.max(scale, 0));
  }

  private static DataType nested(SqlType type, List<Field> parts) {
    Field first = parts.get(0);
    return switch (type.name()) {
      case "array" -> new DataType.ListOf(first, false);
      case "map" ->
          new DataType.MapOf(
              Field.required(
                  "entries",
                  DataType.structOf(
                      new Field(first.name(), first.type(), false, first.metadata()),
                      parts.get(1))),
              false);
      default -> new DataType.Struct(parts);
    };
  }

  /** How many bytes of a text the type keeps, for types that cut off the rest without an error. */
  public int maxBytes(SqlType type) {
    return Integer.MAX_VALUE;
  }
}
