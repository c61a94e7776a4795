package io.arrowflux.jdbc;

import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.internal.Database;
import io.arrowflux.sql.internal.Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Runs an insert's statements on the caller's connection. */
record JdbcDatabase(Connection connection, Dialect dialect) implements Database {
  static Dialect dialectOf(Connection connection) throws SQLException {
    return Dialect.of(connection.getMetaData().getDatabaseProductName());
  }

  @Override
  public String marker(int index) {
    return "?";
  }

  @Override
  public SqlQuery query(String sql, Object... parameters) {
    return ArrowJdbc.query(connection, sql, parameters);
  }

  @Override
  public Mono<Void> execute(String sql, Iterable<List<@Nullable Object>> bindings) {
    var cancelled = new AtomicBoolean();
    return Blocking.<Void>call(
            () -> {
              try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (List<@Nullable Object> parameters : bindings) {
                  bind(statement, parameters);
                  statement.addBatch();
                }
                if (!cancelled.get()) { // the caller may have rolled back by now
                  statement.executeBatch();
                }
              }
              return null;
            })
        .doOnCancel(() -> cancelled.set(true));
  }

  private void bind(PreparedStatement statement, List<@Nullable Object> parameters)
      throws SQLException {
    int index = 1;
    for (Object value : parameters) {
      if (dialect == Dialect.POSTGRESQL) {
        statement.setObject(index++, value, Types.OTHER); // text that takes the column's type
      } else {
        statement.setObject(index++, value);
      }
    }
  }
}
