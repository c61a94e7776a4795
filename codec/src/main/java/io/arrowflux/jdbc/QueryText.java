package io.arrowflux.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query's text and parameters. */
final class QueryText {
  private final String sql;
  private final @Nullable Object[] parameters;

  QueryText(String sql, @Nullable Object[] parameters) {
    this.sql = Objects.requireNonNull(sql, "sql");
    this.parameters = parameters.clone();
  }

  /** Without parameters it is not prepared, so that {@code ?} can be an operator. */
  Statement statementOn(Connection connection) throws SQLException {
    return parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
  }

  /** The first result that has rows, or null if there is none. */
  @Nullable ResultSet execute(Statement statement) throws SQLException {
    boolean hasRows = parameters.length == 0 ? statement.execute(sql) : bound(statement).execute();
    while (!hasRows && statement.getUpdateCount() != -1) {
      hasRows = statement.getMoreResults();
    }
    return hasRows ? statement.getResultSet() : null;
  }

  private PreparedStatement bound(Statement statement) throws SQLException {
    var prepared = (PreparedStatement) statement;
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      // JDBC does not name Instant among its types.
      prepared.setObject(i + 1, value instanceof Instant at ? at.atOffset(ZoneOffset.UTC) : value);
    }
    return prepared;
  }
}
