package io.arrowflux.jdbc;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.sql.dialect.Declaration;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Reading;
import io.arrowflux.sql.dialect.Sqlite;
import io.arrowflux.sql.dialect.Standard;
import io.arrowflux.sql.dialect.TableColumn;
import io.arrowflux.sql.session.Vendor;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What JDBC says of the columns of a result or a table. */
final class Declarations {
  private Declarations() {}

  static List<Declaration> of(ResultSetMetaData metadata, Dialect dialect) throws SQLException {
    List<Declaration> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      int precision = metadata.getPrecision(i);
      // SQLite's driver makes up a type for an expression.
      boolean undeclared = dialect instanceof Sqlite && metadata.getTableName(i).isEmpty();
      String typeName =
          undeclared ? "" : Objects.requireNonNullElse(metadata.getColumnTypeName(i), "");
      columns.add(
          new Declaration(
              metadata.getColumnLabel(i),
              typeName,
              standardName(metadata.getColumnType(i), precision),
              precision,
              metadata.getScale(i)));
    }
    return columns;
  }

  static SqlDescription describe(PreparedStatement statement, Dialect dialect) throws SQLException {
    ResultSetMetaData result = statement.getMetaData();
    List<Declaration> columns =
        result == null || givesNoRows(result) ? List.of() : of(result, dialect);
    ParameterMetaData markers = statement.getParameterMetaData();
    List<Field> parameters = new ArrayList<>();
    for (int i = 1; i <= markers.getParameterCount(); i++) {
      parameters.add(parameter(markers, i, dialect));
    }
    return new SqlDescription(
        Schema.of(columns.stream().map(column -> expected(column, dialect)).toList()),
        Schema.of(parameters));
  }

  /**
   * Whether a statement has no result set. For such a statement, SQLite's driver throws instead of
   * reporting no columns, and DuckDB's reports a made-up column for the count of rows.
   */
  private static boolean givesNoRows(ResultSetMetaData result) {
    try {
      return result.getColumnCount() == 0
          || (result.getClass().getName().startsWith("org.duckdb.")
              && !Vendor.call(result, "getReturnType").toString().equals("QUERY_RESULT"));
    } catch (Exception none) {
      return true;
    }
  }

  /**
   * The field that a column would be read as. A type that Arrow lacks is described as text, so that
   * the other columns can still be described.
   */
  private static Field expected(Declaration column, Dialect dialect) {
    try {
      Reading reading = dialect.reading(column, null);
      return reading.inference() == null
          ? reading.field()
          : reading.inference().decide(List.of(), false).field();
    } catch (ArrowException unknown) {
      return Field.nullable(column.name(), DataType.UTF8);
    }
  }

  private static Field parameter(ParameterMetaData markers, int index, Dialect dialect) {
    String name = String.valueOf(index);
    try {
      int precision = markers.getPrecision(index);
      var column =
          new Declaration(
              name,
              Objects.requireNonNullElse(markers.getParameterTypeName(index), ""),
              standardName(markers.getParameterType(index), precision),
              precision,
              markers.getScale(index));
      Reading reading = dialect.reading(column, null);
      return reading.inference() == null && !reading.natural().equals(DataType.NULL)
          ? reading.field()
          : Field.nullable(name, DataType.UTF8);
    } catch (SQLException | ArrowException untold) {
      return Field.nullable(name, DataType.UTF8);
    }
  }

  static List<TableColumn> ofTable(Connection connection, @Nullable String schema, String table)
      throws SQLException {
    String wanted = schema == null ? connection.getSchema() : schema;
    List<TableColumn> columns = new ArrayList<>();
    for (String spelling :
        new LinkedHashSet<>(
            List.of(table, table.toUpperCase(Locale.ROOT), table.toLowerCase(Locale.ROOT)))) {
      try (ResultSet line =
          connection.getMetaData().getColumns(connection.getCatalog(), null, spelling, null)) {
        while (line.next()) {
          String itsSchema = line.getString("TABLE_SCHEM");
          // getColumns treats the name as a pattern, so other tables may have matched.
          if (line.getString("TABLE_NAME").equals(spelling)
              && (wanted == null || wanted.equalsIgnoreCase(itsSchema))) {
            columns.add(
                column(itsSchema == null ? List.of(spelling) : List.of(itsSchema, spelling), line));
          }
        }
      }
    }
    return columns;
  }

  /**
   * If the driver does not report a time's fractional digits, they are derived from its printed
   * length.
   */
  private static TableColumn column(List<String> table, ResultSet line) throws SQLException {
    String name = line.getString("COLUMN_NAME");
    int code = line.getInt("DATA_TYPE");
    String typeName = line.getString("TYPE_NAME");
    int size = line.getInt("COLUMN_SIZE");
    int scale = line.getInt("DECIMAL_DIGITS");
    String standard = standardName(code, size);
    if (line.wasNull() && standard.startsWith("time")) {
      scale =
          Math.max(
              0,
              size
                  - "00:00:00.".length()
                  - (standard.contains("stamp") ? "0000-00-00 ".length() : 0)
                  - (standard.contains("zone") ? "+00:00".length() : 0));
    }
    return new TableColumn(
        table,
        name,
        Standard.standardTypeOf(new Declaration(name, typeName, standard, size, scale)),
        false);
  }

  private static String standardName(int type, int precision) {
    return switch (type) {
      case Types.NULL -> "null";
      case Types.BOOLEAN -> "boolean";
      case Types.BIT -> precision <= 1 ? "boolean" : "binary";
      case Types.TINYINT -> "tinyint";
      case Types.SMALLINT -> "smallint";
      case Types.INTEGER -> "integer";
      case Types.BIGINT -> "bigint";
      case Types.REAL -> "real";
      case Types.FLOAT, Types.DOUBLE -> "double";
      case Types.NUMERIC, Types.DECIMAL -> "numeric";
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB, Types.SQLXML -> "varchar";
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> "varchar";
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> "binary";
      case Types.DATE -> "date";
      case Types.TIME -> "time";
      case Types.TIME_WITH_TIMEZONE -> "time with time zone";
      case Types.TIMESTAMP -> "timestamp";
      case Types.TIMESTAMP_WITH_TIMEZONE -> "timestamp with time zone";
      case Types.ARRAY -> "array";
      default -> "other";
    };
  }
}
