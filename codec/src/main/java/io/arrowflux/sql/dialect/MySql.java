package io.arrowflux.sql.dialect;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * MySQL and MariaDB. Unless they are told to be strict, they cut and replace values without an
 * error.
 */
public final class MySql extends Dialect {
  /** The length of a key column. A whole key holds at most 768 characters of four bytes. */
  private static final int KEY_LENGTH = 255;

  /**
   * The zone in which the session shows a TIMESTAMP; null if only the server's system knows its
   * rules.
   */
  private final @Nullable ZoneId sessionZone;

  private final String connectionId;

  private final String exactCollation;

  private MySql(String zone, String systemZone, String connectionId, String version) {
    exactCollation = version.contains("MariaDB") ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
    this.connectionId = connectionId;
    boolean known =
        zone.matches("[+-]\\d\\d:\\d\\d") || ZoneId.getAvailableZoneIds().contains(zone);
    sessionZone =
        known
            ? ZoneId.of(zone).normalized()
            : zone.equals("SYSTEM") && systemZone.equals("UTC") ? ZoneOffset.UTC : null;
  }

  static Mono<Dialect> on(Console console) {
    return console
        .ask("SELECT @@session.time_zone, @@system_time_zone, CONNECTION_ID(), VERSION()")
        .single()
        .map(line -> new MySql(line.get(0), line.get(1), line.get(2), line.get(3)));
  }

  /** Refuses a FLOAT that came as text, because MySQL then sends only six of its digits. */
  public static @Nullable Object refuseFloat(@Nullable Object value) {
    if (value != null) {
      throw new Misfit(
          "MySQL sends only six digits of a FLOAT as text; cast it to DOUBLE, or over R2DBC set useServerPrepareStatement=true");
    }
    return null;
  }

  /** The statement by which another connection stops what this one is doing. */
  public String killQuery() {
    return "KILL QUERY " + Long.parseLong(connectionId);
  }

  @Override
  SqlType typeOf(Declaration column) {
    SqlType type =
        SqlType.of(column.typeName().replace('_', ' '), column.precision(), column.scale());
    return type.is("bit|tinyint") && type.precision() == 1
        ? SqlType.of("boolean", 0, SqlType.NONE)
        : type;
  }

  @Override
  @Nullable DataType scalar(SqlType type) {
    boolean signed = !type.name().contains("unsigned");
    return switch (type.name().replaceFirst(" .*", "")) {
      case "null" -> DataType.NULL;
      case "boolean" -> DataType.BOOL;
      case "tinyint" -> signed ? DataType.INT16 : DataType.UINT8;
      case "smallint" -> new DataType.Int(Short.SIZE, signed);
      case "mediumint", "int", "integer" -> new DataType.Int(Integer.SIZE, signed);
      case "bigint" -> new DataType.Int(Long.SIZE, signed);
      case "year" -> DataType.INT16;
      case "float" -> DataType.FLOAT32;
      case "double" -> DataType.FLOAT64;
      case "decimal" -> decimalOf(type);
      case "date" -> DataType.DATE32;
      case "time" -> new DataType.Time(TimeUnit.MICROSECOND);
      case "datetime" -> new DataType.Timestamp(TimeUnit.MICROSECOND, "");
      case "timestamp" ->
          new DataType.Timestamp(TimeUnit.MICROSECOND, sessionZone == null ? "" : "UTC");
      case "char",
          "varchar",
          "tinytext",
          "text",
          "mediumtext",
          "longtext",
          "enum",
          "set",
          "inet4",
          "inet6" ->
          DataType.UTF8;
      case "bit", "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector" ->
          DataType.BINARY;
      default -> type.is("geom.*|(multi)?(point|linestring|polygon)") ? DataType.BINARY : null;
    };
  }

  @Override
  Getter getter(SqlType type, DataType natural) {
    return switch (type.name().replaceFirst(" .*", "")) {
      case "boolean" -> Getter.LONG; // a tinyint(1) can hold more than 0 and 1
      case "float" -> Getter.MYSQL_FLOAT;
      case "time" -> Getter.MYSQL_TIME;
      case "date" -> Getter.MYSQL_DATE;
      case "datetime", "timestamp" -> Getter.MYSQL_DATE_TIME;
      case "uuid" -> Getter.TEXT;
      default -> super.getter(type, natural);
    };
  }

  @Override
  @Nullable ZoneId zoneOf(SqlType type) {
    return type.is("timestamp") ? sessionZone : null;
  }

  @Override
  public @Nullable Field stored(Field source, SqlType type) {
    Kind kind = Kind.of(LayoutKind.decoded(source.type()));
    DataType own = null;
    if (type.is("timestamp")) {
      own = new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");
    } else if (type.is("time") && (kind == Kind.DURATION || kind == Kind.INTERVAL)) {
      own = new DataType.Duration(TimeUnit.MICROSECOND);
    } else if (type.is("tinyint")) {
      own = DataType.INT8;
    } else if (type.is("bit") && kind != Kind.BYTES) {
      own = DataType.UINT64;
    } else if (type.is("binary")) {
      own = new DataType.FixedSizeBinary(type.precision()); // MySQL would pad a shorter value
    } else if (type.is("(float|double).*") && type.scale() >= 0) {
      own = decimalOf(type);
    }
    return own == null ? super.stored(source, type) : Field.nullable(source.name(), own);
  }

  @Override
  public Object parameter(SqlType type, Field field, Object value) {
    if (value instanceof Instant instant) {
      return SqlText.of(
          LocalDateTime.ofInstant(instant, isFixed(sessionZone) ? sessionZone : ZoneOffset.UTC));
    } else if (value instanceof Duration length) {
      return SqlText.clock(length);
    } else if (value instanceof Temporal) {
      return SqlText.of(value); // the drivers would pass it through the JVM's zone
    } else if (value instanceof Float || value instanceof Double) {
      if (!Double.isFinite(((Number) value).doubleValue())) {
        throw new Misfit("MySQL has only finite numbers");
      }
      return ((Number) value).doubleValue();
    } else if (type.is("year") && value instanceof Integer year && year > 0 && year < 100) {
      throw new Misfit("MySQL would add a century");
    } else if (type.is("char") && value instanceof String text && text.endsWith(" ")) {
      throw new Misfit("MySQL would drop its last spaces");
    } else if (type.is("enum|set")
        && value instanceof String text
        && !isSpelledAsDeclared(type, text)) {
      throw new Misfit("its members are, in this order, " + type.members());
    } else if (value instanceof BigDecimal decimal && decimal.toString().contains("E")) {
      return decimal
          .toPlainString(); // r2dbc-mysql would write an exponent, which makes it a double
    }
    return value instanceof BigInteger whole
        ? new BigDecimal(whole)
        : Fields.is(Extension.UUID, field) ? Fields.uuidOf((byte[]) value).toString() : value;
  }

  /**
   * Uses SHOW COLUMNS, because the information schema lacks temporary tables. A time type without
   * declared digits has no fraction of a second.
   */
  @Override
  public Flux<TableColumn> columns(Console console, @Nullable String schema, String table) {
    List<String> path = schema == null ? List.of(table) : List.of(schema, table);
    return console
        .ask("SHOW COLUMNS FROM " + quoted(path))
        .onErrorComplete(
            error ->
                String.valueOf(error.getMessage())
                    .matches("(?s).*(doesn't exist|No database selected).*"))
        .map(
            line ->
                new TableColumn(
                    path,
                    line.get(0),
                    SqlType.parse(line.get(1).replaceFirst("^(time|datetime|timestamp)$", "$1(0)")),
                    false));
  }

  /**
   * Makes the session strict. If the clocks change in its zone, two instants can have the same
   * text, so the session also moves to UTC.
   */
  @Override
  public Mono<Void> prepareInserts(
      Console console,
      List<String> table,
      List<String> columns,
      List<String> key,
      boolean allOrNothing) {
    Mono<Void> strict =
        console.run(
            "SET @arrowflux_mode = @@session.sql_mode, @arrowflux_zone = @@session.time_zone, SESSION sql_mode = CONCAT_WS(',', NULLIF(@@session.sql_mode, ''), 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')"
                + (isFixed(sessionZone) ? "" : ", SESSION time_zone = '+00:00'"),
            "SET SESSION sql_mode = @arrowflux_mode, SESSION time_zone = @arrowflux_zone");
    return (allOrNothing ? requireTransactions(console, table) : Mono.<Void>empty())
        .then(key.isEmpty() ? Mono.empty() : requireOnlyKey(console, table, columns, key))
        .then(strict);
  }

  @Override
  public String upsert(String table, List<String> columns, List<String> key, String rows) {
    return insert(table, columns, rows)
        + columns.stream()
            .map(column -> column + " = VALUES(" + column + ")")
            .collect(Collectors.joining(", ", " ON DUPLICATE KEY UPDATE ", ""));
  }

  /**
   * Declares text so that it compares by its bytes. Otherwise an upsert would treat "a", "A" and "a
   * " as the same key.
   */
  @Override
  public String declaration(Field field, boolean inKey) {
    String type = Fields.standardType(field);
    return switch (type) {
      case "real" -> "float";
      case "text" ->
          inKey
              ? "varchar(" + KEY_LENGTH + ") character set utf8mb4 collate " + exactCollation
              : "longtext character set utf8mb4";
      case "blob" -> inKey ? "varbinary(" + KEY_LENGTH + ")" : "longblob";
      case "uuid" -> "char(36)";
      case "time", "interval" -> "time(6)";
      case "timestamp" -> "datetime(6)";
      case "timestamp with time zone" -> "timestamp(6) null";
      default -> type;
    };
  }

  /**
   * The drivers would write an instant in the JVM's zone, and the server reads it in the session's.
   */
  @Override
  public Object queryParameter(Object value) {
    if (!(value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime)) {
      return value instanceof LocalDateTime ? SqlText.of(value) : value;
    } else if (sessionZone == null) {
      throw ArrowException.Kind.MISMATCH.because(
          "an instant needs a session whose time_zone is an offset or a region, and not the system's");
    }
    return SqlText.of(LocalDateTime.ofInstant(Instant.from((Temporal) value), sessionZone));
  }

  @Override
  public boolean canUndoCreate() {
    return false;
  }

  @Override
  public String quoted(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  private static boolean isFixed(@Nullable ZoneId zone) {
    return zone instanceof ZoneOffset;
  }

  private static Mono<Void> requireTransactions(Console console, List<String> table) {
    return console
        .ask(
            """
            SELECT e.engine FROM information_schema.tables t JOIN information_schema.engines e ON e.engine = t.engine
            WHERE e.transactions = 'NO' AND t.table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND t.table_name = ?
            """,
            table.size() > 1 ? table.get(0) : "",
            table.get(table.size() - 1))
        .concatMap(
            line ->
                Mono.error(
                    ArrowException.Kind.UNSUPPORTED.because(
                        "a failed insert cannot be undone in a table of the engine %s; to insert anyway, pass a connection that is not in autocommit",
                        line.get(0))))
        .then();
  }

  /**
   * Checks that the upsert's key is the only unique index on which rows can clash. MySQL's upsert
   * matches on every unique index, and cannot be told to use just one.
   */
  private Mono<Void> requireOnlyKey(
      Console console, List<String> table, List<String> columns, List<String> key) {
    return console
        .ask("SHOW INDEX FROM " + quoted(table) + " WHERE Non_unique = 0")
        .collect(
            Collectors.groupingBy(
                line -> line.get(2), Collectors.mapping(MySql::keyPart, Collectors.toSet())))
        .flatMap(
            indexes ->
                console
                    .ask(
                        "SHOW COLUMNS FROM "
                            + quoted(table)
                            + " WHERE Extra LIKE '%auto_increment%'")
                    .filter(line -> !columns.contains(line.get(0))) // a generated id never clashes
                    .map(line -> Set.of(line.get(0)))
                    .collectList()
                    .doOnNext(
                        counters -> {
                          Set<String> wanted = Set.copyOf(key);
                          if (!indexes.containsValue(wanted)
                              || !indexes.values().stream()
                                  .allMatch(
                                      index ->
                                          index.containsAll(wanted) || counters.contains(index))) {
                            throw ArrowException.Kind.MISMATCH.because(
                                "to upsert by %s, that must be the table's only unique key, but it has %s",
                                key, indexes.values());
                          }
                        }))
        .then();
  }

  /**
   * A column of an index, with its prefix length if it has one. An index on a prefix treats
   * different values as equal, so it must not match the key.
   */
  private static String keyPart(List<String> line) {
    return line.get(4) + (line.get(7).isEmpty() ? "" : "(" + line.get(7) + ")");
  }

  /**
   * Whether the text names members of an enum or set exactly as they are declared. Otherwise MySQL
   * would read "2" as the second member, and change a member's case or a set's order.
   */
  private static boolean isSpelledAsDeclared(SqlType type, String text) {
    if (type.is("enum")) {
      return type.members().contains(text);
    }
    List<String> given = List.of(text.split(",", -1));
    return text.isEmpty() || given.equals(type.members().stream().filter(given::contains).toList());
  }
}
