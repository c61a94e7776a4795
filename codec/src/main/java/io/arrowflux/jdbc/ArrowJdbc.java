package io.arrowflux.jdbc;

import io.arrowflux.ArrowStream;
import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.internal.Insertion;
import io.arrowflux.sql.internal.Query;
import java.sql.Connection;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Reads queries as Arrow, and inserts Arrow into tables, through JDBC.
 *
 * <pre>{@code
 * Flux<RecordBatch> trades = ArrowJdbc.query(dataSource, "select * from trades").batches();
 * Mono<Long> rows = ArrowJdbc.insert(connection, "trades", stream);
 * }</pre>
 *
 * <p>The driver is called on {@code Schedulers.boundedElastic()}, and never interrupted. Its
 * failures arrive as {@link java.sql.SQLException}.
 *
 * <h2>Pitfalls</h2>
 *
 * <p>A connection that you give is in use until the result ends. A transaction that a framework
 * binds to your thread does not reach a query on a {@link DataSource}.
 */
@SuppressWarnings("exports") // java.sql is optional, so those who use this class require it
public final class ArrowJdbc {
  private ArrowJdbc() {}

  /**
   * A query that takes a connection for each run, and closes it on completion, error and
   * cancellation. The parameters take the place of the {@code ?} marks.
   */
  public static SqlQuery query(DataSource source, String sql, @Nullable Object... parameters) {
    Objects.requireNonNull(source, "source");
    var text = new QueryText(sql, parameters);
    return Query.of(query -> new JdbcExecution(query, text, source::getConnection, true));
  }

  /**
   * A query within the connection's transaction. The connection stays open. PostgreSQL streams only
   * within a transaction, so if it has none, one lasts as long as the query.
   */
  public static SqlQuery query(Connection connection, String sql, @Nullable Object... parameters) {
    Objects.requireNonNull(connection, "connection");
    var text = new QueryText(sql, parameters);
    return Query.of(query -> new JdbcExecution(query, text, () -> connection, false));
  }

  /**
   * Inserts a stream's rows into the table's columns of the same names, and emits how many there
   * were. It neither commits nor rolls back.
   *
   * @param table a name or {@code schema.name}, without quotes
   */
  public static Mono<Long> insert(Connection connection, String table, ArrowStream stream) {
    return Blocking.call(() -> new JdbcDatabase(connection, JdbcDatabase.dialectOf(connection)))
        .flatMap(database -> Insertion.insert(database, table, stream));
  }
}
