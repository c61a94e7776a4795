package io.arrowflux.jdbc;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.FirstSignal;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.sql.SqlDescription;
import io.arrowflux.sql.SqlQuery;
import io.arrowflux.sql.load.Insertion;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.Session;
import io.arrowflux.sql.session.Statements;
import java.sql.Connection;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Reads queries as Arrow, and inserts Arrow into tables, through JDBC.
 *
 * <pre>{@code
 * Flux<RecordBatch> trades = ArrowJdbc.query(dataSource, "select * from trades").batches();
 * Mono<Long> rows = ArrowJdbc.insert(dataSource, "trades", stream);
 * }</pre>
 *
 * <p>Statements run on threads of their own, and their failures arrive as {@link
 * java.sql.SQLException}. A {@link DataSource} that may choose its database by a thread-local is
 * asked on the thread that subscribes. A connection that you give is in use until the result ends,
 * and cancelling waits until it is free.
 */
@SuppressWarnings(
    "exports") // the database's API is optional, so those who use this class require it
public final class ArrowJdbc {
  private ArrowJdbc() {}

  /**
   * A query that takes a connection for each run, and closes it on completion, error and
   * cancellation. In a transaction of Spring's, it uses that one's connection. The parameters take
   * the place of the {@code ?} marks.
   */
  public static SqlQuery query(DataSource source, String sql, @Nullable Object... parameters) {
    return Query.of(sessionsOf(source), sql, parameters);
  }

  /**
   * A query on your connection, within its transaction if it has one. The connection stays open.
   * The parameters may also be one {@code RecordBatch} of one row.
   */
  public static SqlQuery query(Connection connection, String sql, @Nullable Object... parameters) {
    return Query.of(sessionsOf(connection), sql, parameters);
  }

  /** Appends; see {@link #insert(DataSource, String, ArrowStream, InsertOptions)}. */
  public static Mono<Long> insert(DataSource source, String table, ArrowStream stream) {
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
      DataSource source, String table, ArrowStream stream, InsertOptions options) {
    return Insertion.insert(sessionsOf(source), table, stream, options);
  }

  /**
   * Inserts batches whose schema is known only once the first arrives, such as a file's. Unlike a
   * call within a scope, this call is made on your thread, and so joins a transaction that is bound
   * to that thread.
   */
  public static Mono<Long> insert(
      DataSource source, String table, Publisher<RecordBatch> batches, InsertOptions options) {
    Function<ContextView, Session> sessions = sessionsOf(source);
    return FirstSignal.switchOn(
            Flux.from(batches),
            (first, all) -> {
              RecordBatch batch = first.get();
              return batch == null
                  ? all.then(Mono.just(0L))
                  : Insertion.insert(sessions, table, ArrowStream.of(batch.schema(), all), options);
            })
        .single();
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

  /**
   * Runs a statement that gives no rows, and emits how many it changed, or -1 if that is not known.
   * Transactions are as for an insert.
   *
   * @param parameters a column for each {@code ?}, and a row for each run; null to run it once
   *     without
   */
  public static Mono<Long> update(
      Connection connection, String sql, @Nullable ArrowStream parameters) {
    return Session.during(
            context -> new JdbcSession(Lease.of(connection)),
            (session, dialect) ->
                (Statements.refusesTransactions(sql)
                        ? Mono.just(false)
                        : session.begin(Session.Purpose.CHANGE))
                    .thenMany(
                        parameters == null
                            ? session.update(sql, null)
                            : parameters
                                .batches()
                                .concatMapDelayError(batch -> session.update(sql, batch), false, 0))
                    .reduce(0L, (sum, count) -> sum < 0 || count < 0 ? -1 : sum + count)
                    .delayUntil(count -> session.end(true))
                    .flux())
        .single();
  }

  /** Asks for a statement's columns and parameters, without running it. */
  public static Mono<SqlDescription> describe(Connection connection, String sql) {
    return Session.during(
            context -> new JdbcSession(Lease.of(connection)),
            (session, dialect) -> session.describe(sql).delayUntil(any -> session.end(true)).flux())
        .single();
  }

  private static Function<ContextView, Session> sessionsOf(DataSource source) {
    Function<ContextView, Lease> leases = Lease.from(Objects.requireNonNull(source, "source"));
    return context -> new JdbcSession(leases.apply(context));
  }

  private static Function<ContextView, Session> sessionsOf(Connection connection) {
    Objects.requireNonNull(connection, "connection");
    return context -> new JdbcSession(Lease.of(connection));
  }
}
