package io.arrowflux.r2dbc;

import io.arrowflux.ArrowStream;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.load.Insertion;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.Session;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Reads queries as Arrow, and inserts Arrow into tables, through R2DBC.
 *
 * <pre>{@code
 * Flux<RecordBatch> trades = ArrowR2dbc.query(connections, "select * from trades").batches();
 * Mono<Long> rows = ArrowR2dbc.insert(connections, "trades", stream);
 * }</pre>
 */
@SuppressWarnings(
    "exports") // the database's API is optional, so those who use this class require it
public final class ArrowR2dbc {
  private ArrowR2dbc() {}

  /**
   * A query that takes a connection for each run, and closes it on completion, error and
   * cancellation. In a transaction of Spring's, it uses that one's connection. The parameters take
   * the place of the driver's markers, such as {@code $1}.
   */
  public static SqlQuery query(
      ConnectionFactory source, String sql, @Nullable Object... parameters) {
    return Query.of(sessionsOf(source), sql, parameters);
  }

  /**
   * A query on your connection, within its transaction if it has one. The connection stays open.
   */
  public static SqlQuery query(Connection connection, String sql, @Nullable Object... parameters) {
    return Query.of(sessionsOf(connection), sql, parameters);
  }

  /** Appends; see {@link #insert(ConnectionFactory, String, ArrowStream, InsertOptions)}. */
  public static Mono<Long> insert(ConnectionFactory source, String table, ArrowStream stream) {
    return insert(source, table, stream, InsertOptions.defaults());
  }

  /**
   * Inserts all of a stream's rows or none, and emits how many there were once they are committed.
   * Columns are matched by name. A value that its column would change is an {@link
   * io.arrowflux.error.ArrowException} that names the column and the row.
   *
   * @param table a name or {@code schema.name}, without quotes
   */
  public static Mono<Long> insert(
      ConnectionFactory source, String table, ArrowStream stream, InsertOptions options) {
    return Insertion.insert(sessionsOf(source), table, stream, options);
  }

  /** Appends; see {@link #insert(Connection, String, ArrowStream, InsertOptions)}. */
  public static Mono<Long> insert(Connection connection, String table, ArrowStream stream) {
    return insert(connection, table, stream, InsertOptions.defaults());
  }

  /**
   * Inserts on your connection. If that is in a transaction, it is for you to commit or roll back.
   * In autocommit, all rows are committed or none.
   */
  public static Mono<Long> insert(
      Connection connection, String table, ArrowStream stream, InsertOptions options) {
    return Insertion.insert(sessionsOf(connection), table, stream, options);
  }

  private static Function<ContextView, Session> sessionsOf(ConnectionFactory source) {
    Objects.requireNonNull(source, "source");
    return context -> R2dbcSession.of(source);
  }

  private static Function<ContextView, Session> sessionsOf(Connection connection) {
    Objects.requireNonNull(connection, "connection");
    return context -> R2dbcSession.of(connection);
  }
}
