package io.arrowflux.jdbc;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.sql.internal.Dialect;
import io.arrowflux.sql.internal.ResultBatcher.Cell;
import io.arrowflux.sql.internal.ResultColumn;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the getter that gives a column's values exactly. That is never one for {@code
 * java.sql.Date} or its kin, which depend on the JVM's zone and switch calendars in 1582.
 */
final class JdbcCells {
  @FunctionalInterface
  private interface Getter {
    @Nullable Object get(ResultSet rows, int index) throws SQLException;
  }

  private static final Set<DataType> SIGNED_INTEGERS =
      Set.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64);

  private JdbcCells() {}

  static Cell<ResultSet> of(Dialect dialect, ResultColumn column, int index) {
    // In SQLite any value may be in any column, and a primitive getter would make it a zero.
    if (dialect != Dialect.SQLITE && column.source().equals(column.field().type())) {
      Cell<ResultSet> unboxed = unboxed(dialect, column.source(), index);
      if (unboxed != null) {
        return unboxed;
      }
    }
    Getter getter = getter(dialect, column.source());
    return (rows, to) -> to.append(getter.get(rows, index));
  }

  private static @Nullable Cell<ResultSet> unboxed(Dialect dialect, DataType type, int index) {
    if (type.equals(DataType.INT64) || (dialect == Dialect.DUCKDB && isMicroseconds(type))) {
      return (rows, to) -> integer(rows.getLong(index), rows, to.builder());
    } else if (SIGNED_INTEGERS.contains(type)) {
      return (rows, to) -> integer(rows.getInt(index), rows, to.builder());
    } else if (type.equals(DataType.FLOAT64)) {
      return (rows, to) -> real(rows.getDouble(index), rows, to.builder());
    } else if (type.equals(DataType.FLOAT32)) {
      return (rows, to) -> real(rows.getFloat(index), rows, to.builder());
    } else if (type.equals(DataType.BOOL)) {
      return (rows, to) -> bool(rows.getBoolean(index), rows, to.builder());
    } else if (type.equals(DataType.UTF8)) {
      return (rows, to) -> text(rows.getString(index), to.builder());
    }
    return null;
  }

  private static long text(@Nullable String value, ColumnBuilder to) {
    to.appendString(value);
    return (long) Long.BYTES + (value == null ? 0 : value.length());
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

  private static Getter getter(Dialect dialect, DataType type) {
    if (dialect == Dialect.SQLITE) {
      return ResultSet::getObject;
    } else if (type instanceof DataType.Utf8 || type instanceof DataType.Interval) {
      return ResultSet::getString;
    } else if (type instanceof DataType.Binary) {
      return ResultSet::getBytes;
    } else if (ResultColumn.isNested(type)) {
      return dialect.hasExactText() ? ResultSet::getString : nested(dialect, type);
    } else if (type instanceof DataType.Date && dialect != Dialect.DUCKDB) {
      return as(LocalDate.class); // DuckDB gives one unasked, and a wrong one if asked
    } else if (type instanceof DataType.Time) {
      return as(LocalTime.class);
    } else if (type instanceof DataType.Timestamp timestamp) {
      return timestamp(dialect, timestamp);
    } else if (type instanceof DataType.Int && !dialect.hasExactText()) {
      return ResultSet::getBigDecimal; // MySQL's objects for a year or a tinyint are no numbers
    }
    return ResultSet::getObject;
  }

  private static Getter timestamp(Dialect dialect, DataType.Timestamp type) {
    if (type.timezone().isEmpty()) {
      return as(LocalDateTime.class);
    } else if (dialect != Dialect.DUCKDB) {
      return as(OffsetDateTime.class);
    }
    // Its OffsetDateTime is an hour off around a change of the JVM's clocks.
    return (rows, index) -> {
      long micros = rows.getLong(index);
      return rows.wasNull() ? null : Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    };
  }

  private static boolean isMicroseconds(DataType type) {
    return type instanceof DataType.Timestamp timestamp && timestamp.unit() == TimeUnit.MICROSECOND;
  }

  private static Getter as(Class<?> type) {
    return (rows, index) -> rows.getObject(index, type);
  }

  private static Getter nested(Dialect dialect, DataType type) {
    List<Getter> parts =
        type.children().stream().map(part -> getter(dialect, part.type())).toList();
    return type instanceof DataType.Struct
        ? (rows, index) -> members((ResultSet) rows.getObject(index), parts)
        : (rows, index) -> elements(rows.getArray(index), parts.get(0));
  }

  /** H2 gives a ROW as a result set. */
  private static @Nullable Object members(@Nullable ResultSet row, List<Getter> getters)
      throws SQLException {
    if (row == null) {
      return null;
    }
    try (row) {
      List<@Nullable Object> members = new ArrayList<>();
      row.next();
      for (Getter getter : getters) {
        members.add(getter.get(row, members.size() + 1));
      }
      return members;
    }
  }

  private static @Nullable Object elements(@Nullable Array array, Getter getter)
      throws SQLException {
    if (array == null) {
      return null;
    }
    try (ResultSet indexed = array.getResultSet()) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (indexed.next()) {
        elements.add(getter.get(indexed, 2));
      }
      return elements;
    } finally {
      array.free();
    }
  }
}
