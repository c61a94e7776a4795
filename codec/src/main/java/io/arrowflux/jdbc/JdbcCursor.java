package io.arrowflux.jdbc;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Reading;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.ResultBatcher;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a query and reads its result in batches. The driver fetches about one batch at a time. */
final class JdbcCursor {
  /** The first fetch asks for few rows, since their size is not yet known. */
  private static final int FIRST_FETCH = 8;

  private static final int FETCH_GROWTH = 32;

  private final Statement statement;
  private final ResultBatcher<ResultSet> batcher;
  private final BooleanSupplier abandoned;

  /** Null once there are no more rows. */
  private @Nullable ResultSet rows;

  /** Whether the result set is on a row that has not been read. */
  private boolean onRow;

  private boolean hasSentHeader;
  private boolean filled;
  private int fetchSize;
  private int leftOfFetch;
  private @Nullable Exception failure;

  /** A statement that has no result set reads as no columns and no rows. */
  JdbcCursor(
      Query query,
      Dialect dialect,
      Driver driver,
      Driver.Prepared prepared,
      BooleanSupplier abandoned)
      throws SQLException {
    this.abandoned = abandoned;
    statement = prepared.statement();
    fetchSize = Math.min(FIRST_FETCH, query.maxRows());
    leftOfFetch = fetchSize;
    // Connector/J streams with this one fetch size only.
    statement.setFetchSize(
        driver.make() == Driver.Make.CONNECTOR_J ? Integer.MIN_VALUE : fetchSize);
    rows =
        nextResult(
            prepared.hasText()
                ? bound(query, dialect, driver).execute()
                : statement.execute(query.sql()));
    List<Reading> plan =
        query.plan(
            dialect, rows == null ? List.of() : Declarations.of(rows.getMetaData(), dialect));
    var cells = new JdbcCells(dialect, driver.make(), prepared.binary());
    batcher = new ResultBatcher<>(query, plan, i -> cells.of(plan.get(i), i + 1));
  }

  /** Whether the database has nothing more to send. */
  boolean isDrained() {
    return rows == null && failure == null;
  }

  /** Whether the database has sent its last row, or has failed. */
  boolean hasEnded() {
    return rows == null;
  }

  /**
   * Returns the header on the first call, then each batch, and then null. A failure is thrown only
   * after the rows before it have been returned.
   */
  @Nullable RecordBatch next() throws Exception {
    if (!filled && (hasSentHeader || batcher.isUndecided())) {
      fill();
    }
    if (!hasSentHeader) {
      hasSentHeader = true;
      return batcher.header(isDrained());
    }
    filled = false;
    RecordBatch batch = batcher.take();
    if (batch == null && failure != null) {
      throw failure;
    }
    return batch;
  }

  /** Looks one row ahead, so that a batch is known to be the last. */
  private void fill() {
    filled = true;
    ResultSet from = rows;
    try {
      boolean full = false;
      while (from != null && (onRow || advance(from))) {
        onRow = full;
        if (full) {
          return;
        }
        full = batcher.add(from);
      }
      rows = null;
      if (from != null
          && !abandoned.getAsBoolean()
          && nextResult(statement.getMoreResults()) != null) {
        throw Query.severalResults();
      }
    } catch (Exception e) {
      rows = null;
      failure = e;
    }
  }

  private boolean advance(ResultSet from) throws SQLException {
    if (leftOfFetch-- == 0) {
      if (abandoned.getAsBoolean()) {
        throw new SQLException("the query was cancelled");
      }
      fetchSize = (int) Math.min((long) fetchSize * FETCH_GROWTH, batcher.rowsPerBatch());
      leftOfFetch = fetchSize - 1;
      from.setFetchSize(fetchSize);
    }
    return from.next();
  }

  private @Nullable ResultSet nextResult(boolean isOnOne) throws SQLException {
    boolean hasRows = isOnOne;
    while (!hasRows && statement.getUpdateCount() != -1) {
      hasRows = statement.getMoreResults();
    }
    return hasRows ? statement.getResultSet() : null;
  }

  private PreparedStatement bound(Query query, Dialect dialect, Driver driver) throws SQLException {
    var prepared = (PreparedStatement) statement;
    if (query.parameters().size() == 1 && query.parameters().get(0) instanceof RecordBatch row) {
      if (row.rowCount() != 1) {
        throw ArrowException.Kind.MISMATCH.because(
            "a query takes one row of parameters, not %d", row.rowCount());
      }
      driver.bindAll(prepared, dialect, Driver.parametersOf(dialect, row, 0));
      return prepared;
    }
    int index = 1;
    for (Object value : query.parameters()) {
      driver.bind(prepared, index++, value == null ? null : dialect.queryParameter(value));
    }
    return prepared;
  }
}
