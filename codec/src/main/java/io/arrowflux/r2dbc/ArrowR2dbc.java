package io.arrowflux.r2dbc;

import io.arrowflux.ArrowStream;
import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.internal.Insertion;
import io.arrowflux.sql.internal.Query;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * Reads queries as Arrow, and inserts Arrow into tables, through R2DBC.
 *
 * <pre>{@code
 * Flux<RecordBatch> trades = ArrowR2dbc.query(connections, "select * from trades").batches();
 * Mono<Long> rows = ArrowR2dbc.insert(connection, "trades", stream);
 * }</pre>
 *
 * <h2>Pitfalls</h2>
 *
 * <p>R2DBC tells the columns only with a row, so an empty result has none. PostgreSQL's driver does
 * not tell a decimal's digits, so those are text unless you choose a type.
 */
@SuppressWarnings("exports") // R2DBC is optional, so those who use this class require it
public final class ArrowR2dbc {
  private ArrowR2dbc() {}

  /**
   * A query that takes a connection for each run, and closes it on completion, error and
   * cancellation. The parameters take the place of the driver's markers, such as {@code $1}.
   */
  public static SqlQuery query(
      ConnectionFactory connections, String sql, @Nullable Object... parameters) {
    Objects.requireNonNull(connections, "connections");
    return query(
        Mono.defer(() -> Mono.from(connections.create())), Connection::close, sql, parameters);
  }

  /** A query within the connection's transaction. The connection stays open. */
  public static SqlQuery query(Connection connection, String sql, @Nullable Object... parameters) {
    return query(Mono.just(connection), kept -> Mono.empty(), sql, parameters);
  }

  /**
   * Inserts a stream's rows into the table's columns of the same names, and emits how many there
   * were. It neither commits nor rolls back.
   *
   * @param table a name or {@code schema.name}, without quotes
   */
  public static Mono<Long> insert(Connection connection, String table, ArrowStream stream) {
    return Mono.defer(() -> Insertion.insert(new R2dbcDatabase(connection), table, stream));
  }

  private static SqlQuery query(
      Mono<Connection> connect,
      Function<Connection, Publisher<Void>> release,
      String sql,
      @Nullable Object[] parameters) {
    Objects.requireNonNull(sql, "sql");
    List<@Nullable Object> values = Arrays.asList(parameters.clone());
    return Query.of(query -> new R2dbcExecution(query, sql, values, connect, release));
  }
}
