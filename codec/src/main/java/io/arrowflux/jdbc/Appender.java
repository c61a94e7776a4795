package io.arrowflux.jdbc;

import io.arrowflux.column.Column;
import io.arrowflux.sql.dialect.SqlType;
import io.arrowflux.sql.dialect.TableColumn;
import io.arrowflux.sql.session.Vendor;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes rows through DuckDB's appender, which is many times faster than its statements. */
final class Appender {
  private record Form(String method, Class<?> parameter, Cell cell) {}

  private interface Cell {
    @Nullable Object at(Column column, int row);
  }

  private final Object connection;
  private final List<String> table;
  private final List<Form> forms;

  private Appender(Object connection, List<String> table, List<Form> forms) {
    this.connection = connection;
    this.table = table;
    this.forms = forms;
  }

  /** Null unless the appender supports the type of every column. */
  static @Nullable Appender of(Object connection, List<TableColumn> columns) {
    List<Form> forms =
        columns.stream().map(column -> formOf(column.type())).filter(Objects::nonNull).toList();
    return forms.size() == columns.size()
        ? new Appender(connection, columns.get(0).table(), forms)
        : null;
  }

  void append(List<Column> columns) throws Exception {
    Method create =
        Vendor.method(connection, "createAppender", String.class, String.class, String.class);
    try (var appender = (AutoCloseable) Vendor.call(create, connection, table.toArray())) {
      Method begin = Vendor.method(appender, "beginRow");
      Method end = Vendor.method(appender, "endRow");
      Method appendNull = Vendor.method(appender, "appendNull");
      Method[] appends =
          forms.stream()
              .map(form -> Vendor.method(appender, form.method, form.parameter))
              .toArray(Method[]::new);
      for (int row = 0; row < columns.get(0).length(); row++) {
        Vendor.call(begin, appender);
        for (int i = 0; i < appends.length; i++) {
          Object value =
              columns.get(i).isNull(row) ? null : forms.get(i).cell.at(columns.get(i), row);
          var unused =
              value == null
                  ? Vendor.call(appendNull, appender)
                  : Vendor.call(appends[i], appender, value);
        }
        Vendor.call(end, appender);
      }
      Vendor.call(appender, "flush"); // close() would swallow a failure
    }
  }

  private static @Nullable Form formOf(SqlType type) {
    return switch (type.name()) {
      case "boolean" -> new Form("append", boolean.class, Column::getBoolean);
      case "tinyint" -> new Form("append", byte.class, (column, row) -> (byte) column.getInt(row));
      case "smallint" ->
          new Form("append", short.class, (column, row) -> (short) column.getInt(row));
      case "integer" -> new Form("append", int.class, Column::getInt);
      case "bigint" -> new Form("append", long.class, Column::getLong);
      case "float" ->
          new Form("append", float.class, (column, row) -> (float) column.getDouble(row));
      case "double" -> new Form("append", double.class, Column::getDouble);
      case "decimal" -> new Form("append", BigDecimal.class, Column::get);
      case "varchar" -> new Form("append", String.class, Column::getString);
      case "date" ->
          new Form("appendEpochDays", int.class, (column, row) -> (int) column.getLong(row));
      case "timestamp", "timestamp with time zone" ->
          new Form("appendEpochMicros", long.class, Column::getLong);
      case "timestamp_ns" -> new Form("appendEpochNanos", long.class, Column::getLong);
      default -> null;
    };
  }
}
