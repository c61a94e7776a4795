package io.arrowflux.jdbc;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Getter;
import io.arrowflux.sql.dialect.MySql;
import io.arrowflux.sql.dialect.Reading;
import io.arrowflux.sql.dialect.SqlText;
import io.arrowflux.sql.dialect.Standard;
import io.arrowflux.sql.session.PendingColumn;
import io.arrowflux.sql.session.ResultBatcher;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls the getter that a dialect has chosen. A getter for {@code java.sql.Timestamp} is called
 * only with a calendar in UTC, and only for years after 1582. Otherwise its result would depend on
 * the JVM's zone and on the Julian calendar.
 */
record JdbcCells(Dialect dialect, Driver.Make make, boolean binary) {
  private static final Pattern BEFORE_GREGORIAN =
      Pattern.compile("(0\\d\\d|1[0-4]\\d|15[0-8])\\d-");
  private static final Pattern DATE_OR_TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d|\\d\\d?:\\d\\d:[\\d.]+");

  private static final int LAST_FINITE_YEAR = 294_247;
  private static final Set<Instant> INFINITE_NANOSECONDS =
      Set.of(Instant.EPOCH.plusNanos(Long.MAX_VALUE), Instant.EPOCH.minusNanos(Long.MAX_VALUE));

  @FunctionalInterface
  private interface Fetch {
    @Nullable Object get(ResultSet rows, int index) throws SQLException;
  }

  ResultBatcher.Cell<ResultSet> of(Reading reading, int index) {
    if (reading.isDirect()) {
      return switch (reading.getter()) {
        case LONG -> (rows, to) -> integer(rows.getLong(index), rows, to.builder());
        case DOUBLE -> (rows, to) -> real(rows.getDouble(index), rows, to.builder());
        case FLOAT -> (rows, to) -> real(rows.getFloat(index), rows, to.builder());
        case BOOLEAN -> (rows, to) -> bool(rows.getBoolean(index), rows, to.builder());
        case DECIMAL -> (rows, to) -> decimal(rows.getBigDecimal(index), to.builder());
        case DATE_TIME -> {
          DataType type = reading.field().type();
          yield (rows, to) -> dateTime(rows.getObject(index, LocalDateTime.class), type, to);
        }
        default -> (rows, to) -> text(rows.getString(index), to.builder());
      };
    }
    Fetch fetch = fetch(reading.getter(), reading.natural());
    return (rows, to) -> to.append(fetch.get(rows, index));
  }

  @SuppressWarnings("JavaUtilDate") // JDBC takes only a Calendar
  static Calendar utc() {
    return new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
  }

  private Fetch fetch(Getter getter, DataType natural) {
    return switch (getter) {
      case BOOLEAN -> (rows, index) -> unlessNull(rows.getBoolean(index), rows);
      case LONG -> (rows, index) -> unlessNull(rows.getLong(index), rows);
      case FLOAT -> (rows, index) -> unlessNull(rows.getFloat(index), rows);
      case DOUBLE -> (rows, index) -> unlessNull(rows.getDouble(index), rows);
      case DECIMAL -> ResultSet::getBigDecimal;
      case TEXT -> ResultSet::getString;
      case BYTES -> ResultSet::getBytes;
      case OBJECT ->
          natural.children().isEmpty()
              ? ResultSet::getObject
              : (rows, index) -> takenApart(rows.getObject(index));
      case DATE -> (rows, index) -> rows.getObject(index, LocalDate.class);
      case TIME -> (rows, index) -> rows.getObject(index, LocalTime.class);
      case DATE_TIME -> (rows, index) -> rows.getObject(index, LocalDateTime.class);
      case OFFSET_DATE_TIME -> (rows, index) -> rows.getObject(index, OffsetDateTime.class);
      case DUCKDB_TIMESTAMP ->
          Counts.nanosPerCount(natural) == 1_000
              ? (rows, index) -> moment(rows.getLong(index), rows, natural)
              : (rows, index) -> finite(rows.getObject(index, LocalDateTime.class));
      case DUCKDB_DATE -> (rows, index) -> day(rows.getObject(index));
      case PARTS -> parts(natural);
      case UNTRUSTED_TIME -> untrusted(natural);
      case MYSQL_TIME -> this::mySqlTime;
      case MYSQL_DATE ->
          make == Driver.Make.MARIADB ? mariaDb(LocalDate.class) : ResultSet::getString;
      case MYSQL_DATE_TIME ->
          make == Driver.Make.MARIADB ? mariaDb(LocalDateTime.class) : ResultSet::getString;
      case MYSQL_FLOAT ->
          (rows, index) ->
              binary
                  ? unlessNull(rows.getFloat(index), rows)
                  : MySql.refuseFloat(rows.getString(index));
    };
  }

  private static @Nullable Object unlessNull(Object value, ResultSet rows) throws SQLException {
    return rows.wasNull() ? null : value;
  }

  private static long text(@Nullable String value, ColumnBuilder to) {
    to.appendString(value);
    return (long) Long.BYTES + (value == null ? 0 : value.length());
  }

  private static long decimal(@Nullable BigDecimal value, ColumnBuilder to) {
    to.append(value);
    return 2L * Long.BYTES;
  }

  /**
   * Appends a timestamp. The least or greatest year stands for infinity, and is left to the general
   * conversion, whose error says so.
   */
  private static long dateTime(@Nullable LocalDateTime value, DataType type, PendingColumn to) {
    if (value == null || Math.abs(value.getYear()) == Year.MAX_VALUE) {
      return to.append(value);
    }
    to.builder().appendLong(Counts.of(value, type, RoundingMode.UNNECESSARY));
    return Long.BYTES;
  }

  private static long integer(long value, ResultSet rows, ColumnBuilder to) throws SQLException {
    if (value == 0 && rows.wasNull()) {
      to.appendNull();
    } else {
      to.appendLong(value);
    }
    return Long.BYTES;
  }

  private static long real(double value, ResultSet rows, ColumnBuilder to) throws SQLException {
    if (rows.wasNull()) {
      to.appendNull();
    } else {
      to.appendDouble(value);
    }
    return Double.BYTES;
  }

  private static long bool(boolean value, ResultSet rows, ColumnBuilder to) throws SQLException {
    if (!value && rows.wasNull()) {
      to.appendNull();
    } else {
      to.appendBoolean(value);
    }
    return 1;
  }

  private static @Nullable Object day(@Nullable Object value) {
    long days = value instanceof LocalDate day ? day.toEpochDay() : 0;
    return days == Integer.MAX_VALUE
        ? "infinity"
        : days == -Integer.MAX_VALUE ? "-infinity" : value;
  }

  private static @Nullable Object finite(@Nullable LocalDateTime time) {
    boolean infinite =
        time != null
            && (Math.abs(time.getYear()) > LAST_FINITE_YEAR
                || INFINITE_NANOSECONDS.contains(time.toInstant(ZoneOffset.UTC)));
    return infinite
        ? (Objects.requireNonNull(time).getYear() > 1970 ? "infinity" : "-infinity")
        : time;
  }

  /** DuckDB stores infinity as the greatest long. */
  private static @Nullable Object moment(long count, ResultSet rows, DataType type)
      throws SQLException {
    if (rows.wasNull()) {
      return null;
    }
    return count == Long.MAX_VALUE
        ? "infinity"
        : count == -Long.MAX_VALUE ? "-infinity" : Counts.toValue(type, count);
  }

  /**
   * Fetches a date or time from an unknown driver. A timestamp's text may have been converted
   * through the JVM's zone, and an early date's object through the Julian calendar, so each is used
   * only where it is safe.
   */
  private static Fetch untrusted(DataType type) {
    Calendar utc = utc();
    return (rows, index) -> {
      String text = rows.getString(index);
      if (text == null
          || BEFORE_GREGORIAN.matcher(text).lookingAt()
          || DATE_OR_TIME.matcher(text).matches()) {
        return text;
      }
      return switch (Kind.of(type)) {
        case LOCAL_MOMENT ->
            LocalDateTime.ofInstant(rows.getTimestamp(index, utc).toInstant(), ZoneOffset.UTC);
        case INSTANT -> rows.getObject(index, OffsetDateTime.class);
        case DATE -> rows.getObject(index, LocalDateTime.class); // some DATE types include a time
        default -> rows.getObject(index, LocalTime.class);
      };
    };
  }

  /**
   * Fetches a date or timestamp from MariaDB's driver. Its text and its LocalDateTime shift a time
   * in the hour that the JVM's zone skips, and it returns a zero date as null.
   */
  private static Fetch mariaDb(Class<?> type) {
    Calendar utc = utc();
    return (rows, index) -> {
      Object value;
      try {
        value = rows.getObject(index, type);
      } catch (SQLException | DateTimeException e) {
        throw new Misfit("its month or day is zero");
      }
      if (value instanceof LocalDateTime time && time.getYear() >= Standard.FIRST_GREGORIAN_YEAR) {
        return LocalDateTime.ofInstant(rows.getTimestamp(index, utc).toInstant(), ZoneOffset.UTC);
      }
      return value == null ? rows.getString(index) : value;
    };
  }

  /**
   * Reads a TIME from the bytes that the server sent, because Connector/J loses the sign and the
   * fraction's zeros.
   */
  private @Nullable Object mySqlTime(ResultSet rows, int index) throws SQLException {
    if (make != Driver.Make.CONNECTOR_J) {
      Duration length = rows.getObject(index, Duration.class);
      return length == null ? null : SqlText.clock(length);
    }
    byte[] sent = rows.getBytes(index);
    if (sent == null || (sent.length > 0 && sent[0] > 1)) {
      return sent == null ? null : new String(sent, StandardCharsets.US_ASCII);
    }
    // The server sends the sign, days, hours, minutes, seconds and microseconds, and omits trailing
    // parts that are zero.
    ByteBuffer parts = ByteBuffer.wrap(Arrays.copyOf(sent, 12)).order(ByteOrder.LITTLE_ENDIAN);
    boolean negative = parts.get() != 0;
    Duration length =
        Duration.ofDays(parts.getInt())
            .plusHours(parts.get())
            .plusMinutes(parts.get())
            .plusSeconds(parts.get())
            .plusNanos(parts.getInt() * 1_000L);
    return SqlText.clock(negative ? length.negated() : length);
  }

  /** H2 gives a ROW as a result set. */
  private Fetch parts(DataType type) {
    List<Fetch> parts =
        type.children().stream()
            .map(part -> fetch(dialect.partGetter(part.type()), part.type()))
            .toList();
    boolean struct = type instanceof DataType.Struct;
    return (rows, index) -> {
      Object whole = struct ? rows.getObject(index) : rows.getArray(index);
      if (whole == null) {
        return null;
      }
      List<@Nullable Object> values = new ArrayList<>();
      try (ResultSet inner =
          whole instanceof Array array ? array.getResultSet() : (ResultSet) whole) {
        while (inner.next()) {
          for (int i = 0; i < parts.size(); i++) {
            values.add(parts.get(i).get(inner, struct ? i + 1 : 2));
          }
        }
      }
      return values.toArray();
    };
  }

  /** Turns a nested DuckDB value into arrays of its parts. A map's keys and values alternate. */
  private static @Nullable Object takenApart(@Nullable Object value) throws SQLException {
    Object[] parts;
    if (value instanceof Array array) {
      parts = (Object[]) array.getArray();
    } else if (value instanceof Struct struct) {
      parts = struct.getAttributes();
    } else if (value instanceof Map<?, ?> map) {
      parts =
          map.entrySet().stream()
              .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
              .toArray();
    } else {
      return value instanceof Blob blob ? blob.getBytes(1, (int) blob.length()) : value;
    }
    Object[] plain = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      plain[i] = takenApart(parts[i]);
    }
    return plain;
  }
}
