package io.arrowflux.sql.session;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.sql.dialect.Console;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.TableColumn;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.util.context.ContextView;

/** A connection, for the length of one query or insert. Making one acquires nothing. */
public interface Session extends Console {
  enum Purpose {
    READ,
    CHANGE,
    INSERT
  }

  /**
   * Runs work on a new session. The session ends before the work's completion or error is
   * signalled, or when the work is cancelled.
   */
  static <S extends Session, T> Flux<T> during(
      Function<ContextView, S> sessions, BiFunction<S, Dialect, Flux<T>> work) {
    return Flux.deferContextual(
        context -> {
          S session = sessions.apply(context);
          return session
              .connect()
              .flatMapMany(dialect -> work.apply(session, dialect))
              // A failure to end the session must not hide the work's own failure.
              .onErrorResume(
                  failure ->
                      session
                          .end(false)
                          .doOnError(also -> !also.equals(failure), failure::addSuppressed)
                          .onErrorComplete()
                          .then(Mono.error(failure)))
              .doFinally(
                  signal -> {
                    if (signal == SignalType.CANCEL) {
                      session.cancel();
                    }
                  });
        });
  }

  Mono<Dialect> connect();

  /** Whether the connection came in a transaction, which only its owner may end. */
  boolean isInCallersTransaction();

  /**
   * Opens a transaction, unless the caller already has one, and emits whether it did. For reading,
   * it opens one only if the driver needs it.
   */
  Mono<Boolean> begin(Purpose purpose);

  /**
   * Runs a query: first a batch with no rows, which tells the schema, and then the result.
   *
   * @param beforeLast runs when the whole result has been fetched, before its last batch is emitted
   */
  Flux<RecordBatch> read(Query query, Runnable beforeLast);

  /** What stands for a parameter in a statement. The first has the index 0. */
  String marker(int index);

  /** Runs a statement as one batch, once for each list of parameters. */
  Mono<Void> execute(String sql, Supplier<List<List<@Nullable Object>>> bindings);

  /** PostgreSQL's COPY, given a statement and its data; null where the driver does not offer it. */
  default @Nullable BiFunction<String, ByteBuffer, Mono<Void>> copying() {
    return null;
  }

  /**
   * DuckDB's appender for these columns, which are all of a table's; null if it does not take them.
   */
  default @Nullable Function<List<Column>, Mono<Void>> appending(List<TableColumn> columns) {
    return null;
  }

  /**
   * Stops what runs, ends our own transaction, and gives the connection back. Only the first call
   * counts.
   */
  Mono<Void> end(boolean commit);

  /** Rolls back, for a subscriber that has left. */
  void cancel();
}
