package io.arrowflux.jdbc;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.sql.internal.Declaration;
import io.arrowflux.sql.internal.Dialect;
import io.arrowflux.sql.internal.Query;
import io.arrowflux.sql.internal.ResultBatcher;
import io.arrowflux.sql.internal.ResultColumn;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads a result set in batches, and has the driver fetch about one batch at a time. */
final class JdbcCursor {
  /** Few, since nothing is known yet of the rows' size. */
  static final int FIRST_FETCH = 8;

  private static final int FETCH_GROWTH = 32;

  private final ResultBatcher<ResultSet> batcher;
  private @Nullable ResultSet rows;
  private int fetchSize;
  private int leftOfFetch;
  private @Nullable Exception failure;

  /** A statement that has no result set reads as no columns and no rows. */
  JdbcCursor(Query query, Dialect dialect, @Nullable ResultSet rows, int fetchSize)
      throws SQLException {
    List<ResultColumn> plan =
        query.plan(dialect, rows == null ? List.of() : declarations(rows.getMetaData()));
    batcher = new ResultBatcher<>(query, plan, i -> JdbcCells.of(dialect, plan.get(i), i + 1));
    this.rows = rows;
    this.fetchSize = fetchSize;
    leftOfFetch = fetchSize;
  }

  RecordBatch header() {
    return batcher.header();
  }

  /** The next batch, or null at the end. A failure is thrown after the rows before it. */
  @Nullable RecordBatch next(BooleanSupplier abandoned) throws Exception {
    try {
      if (rows != null && !fill(rows, abandoned)) {
        rows = null;
      }
    } catch (Exception e) {
      rows = null;
      failure = e;
    }
    RecordBatch batch = batcher.take();
    if (batch == null && failure != null) {
      throw failure;
    }
    return batch;
  }

  /** Returns whether more rows may follow. */
  private boolean fill(ResultSet from, BooleanSupplier abandoned) throws Exception {
    while (from.next()) {
      boolean full = batcher.add(from);
      if (--leftOfFetch == 0) {
        if (abandoned.getAsBoolean()) {
          return false;
        }
        fetchSize = (int) Math.min((long) fetchSize * FETCH_GROWTH, batcher.rowsPerBatch());
        leftOfFetch = fetchSize;
        from.setFetchSize(fetchSize);
      }
      if (full) {
        return true;
      }
    }
    return false;
  }

  private static List<Declaration> declarations(ResultSetMetaData metadata) throws SQLException {
    List<Declaration> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      int precision = metadata.getPrecision(i);
      columns.add(
          new Declaration(
              metadata.getColumnLabel(i),
              Objects.requireNonNullElse(metadata.getColumnTypeName(i), ""),
              standardName(metadata.getColumnType(i), precision),
              precision,
              metadata.getScale(i)));
    }
    return columns;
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
      case Types.TIME_WITH_TIMEZONE -> "timetz";
      case Types.TIMESTAMP -> "timestamp";
      case Types.TIMESTAMP_WITH_TIMEZONE -> "timestamptz";
      case Types.ARRAY -> "array";
      default -> "other";
    };
  }
}
