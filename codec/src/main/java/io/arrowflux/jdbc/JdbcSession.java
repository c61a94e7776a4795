package io.arrowflux.jdbc;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.PostgreSql;
import io.arrowflux.sql.dialect.TableColumn;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.Session;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/**
 * A JDBC connection for one query or insert. Every call into the driver holds the lock, and none is
 * made once the session has ended.
 */
final class JdbcSession implements Session {
  /** A cancel that comes just before its statement starts is lost, so it is repeated. */
  private static final long MILLIS_BETWEEN_CANCELS = 200;

  private interface Work<T> {
    @Nullable T on(Driver driver) throws Exception;
  }

  private record Last(String sql, boolean onlyAfterFailure) {}

  private final Lease lease;
  private final Scheduler threads;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Last> lastStatements = new CopyOnWriteArrayList<>();
  private volatile boolean ending;
  private volatile boolean onlyReads;
  private volatile @Nullable Driver driver;
  private volatile @Nullable Statement statement;
  private volatile boolean inCallersTransaction;

  // Guarded by this, so that a cancel cannot reach the statement after the one that it was meant
  // for.
  private boolean working;
  private boolean interrupted;

  // Guarded by the lock.
  private @Nullable Connection connection;
  private @Nullable Dialect dialect;
  private @Nullable JdbcCursor cursor;
  private boolean ownsTransaction;
  private boolean leftAutoCommit;

  JdbcSession(Lease lease) {
    this.lease = lease;
    threads = Blocking.working(lease);
  }

  @Override
  public Mono<Dialect> connect() {
    Mono<Void> connect = Blocking.here(this::takeConnection);
    return (lease.onThisThread() ? connect : connect.subscribeOn(Blocking.connecting(lease)))
        .then(call(on -> on.connection().getMetaData().getDatabaseProductName()))
        .flatMap(product -> Dialect.of(product, this))
        .doOnNext(found -> dialect = found);
  }

  @Override
  public boolean isInCallersTransaction() {
    return inCallersTransaction;
  }

  /** PostgreSQL's driver gathers the whole result unless it is in a transaction. */
  @Override
  public Mono<Boolean> begin(boolean writes) {
    onlyReads = !writes;
    return call(
        on -> {
          if (on.connection().getAutoCommit() && (writes || dialect instanceof PostgreSql)) {
            on.connection().setAutoCommit(false);
            leftAutoCommit = true;
            ownsTransaction = true;
          }
          return ownsTransaction;
        });
  }

  @Override
  public Flux<RecordBatch> read(Query query, Runnable beforeLast) {
    return Flux.<RecordBatch>generate(
            sink -> {
              RecordBatch batch;
              try {
                batch = locked(on -> withSavepoint(on, () -> fetch(on, query, beforeLast)));
              } catch (Throwable e) {
                if (ending) {
                  sink.complete(); // nobody listens, and the failure is that of our own cancelling
                } else {
                  sink.error(e);
                }
                return;
              }
              if (batch == null) {
                sink.complete();
              } else {
                sink.next(batch);
              }
            })
        .subscribeOn(threads);
  }

  @Override
  public Flux<List<String>> ask(String sql, String... parameters) {
    return this.<List<List<String>>>call(
            on -> {
              try (PreparedStatement asking = on.connection().prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                  asking.setString(i + 1, parameters[i]);
                }
                List<List<String>> lines = new ArrayList<>();
                try (ResultSet rows = interruptibly(asking, asking::executeQuery)) {
                  while (rows.next()) {
                    List<String> line = new ArrayList<>();
                    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                      line.add(Objects.requireNonNullElse(rows.getString(i), ""));
                    }
                    lines.add(line);
                  }
                }
                return lines;
              }
            })
        .flatMapIterable(lines -> lines);
  }

  @Override
  public Mono<Void> run(String sql, @Nullable String undo, boolean onlyAfterFailure) {
    return call(
        on -> {
          try (Statement plain = on.connection().createStatement()) {
            interruptibly(plain, () -> plain.execute(sql));
          }
          if (undo != null) {
            lastStatements.add(new Last(undo, onlyAfterFailure));
          }
          return null;
        });
  }

  @Override
  public Flux<TableColumn> describe(@Nullable String schema, String table) {
    return this.<List<TableColumn>>call(on -> Declarations.ofTable(on.connection(), schema, table))
        .flatMapIterable(columns -> columns);
  }

  @Override
  public String marker(int index) {
    return "?";
  }

  @Override
  public Mono<Void> execute(String sql, Supplier<List<List<@Nullable Object>>> bindings) {
    return call(
        on -> {
          try (PreparedStatement insert = on.connection().prepareStatement(sql)) {
            for (List<@Nullable Object> parameters : bindings.get()) {
              int index = 1;
              for (Object value : parameters) {
                if (dialect instanceof PostgreSql) {
                  insert.setObject(
                      index++, value, Types.OTHER); // text that takes the column's type
                } else {
                  on.bind(insert, index++, value);
                }
              }
              insert.addBatch();
            }
            interruptibly(insert, insert::executeBatch);
          }
          return null;
        });
  }

  @Override
  public @Nullable BiFunction<String, ByteBuffer, Mono<Void>> copying() {
    Driver known = driver;
    return known == null || known.make() != Driver.Make.POSTGRESQL || known.own() == null
        ? null
        : (sql, data) ->
            call(on ->
                    interruptibly(
                        null,
                        () -> {
                          on.copy(sql, data);
                          return true;
                        }))
                .then();
  }

  @Override
  public @Nullable Function<List<Column>, Mono<Void>> appending(List<TableColumn> columns) {
    Driver known = driver;
    Appender appender =
        known == null || known.make() != Driver.Make.DUCKDB || known.own() == null
            ? null
            : Appender.of(known.own(), columns);
    return appender == null
        ? null
        : values ->
            call(
                on -> {
                  appender.append(values);
                  return null;
                });
  }

  @Override
  public Mono<Void> end(boolean commit) {
    return Blocking.<Void>here(() -> release(commit)).subscribeOn(threads);
  }

  /**
   * The caller may use its own connection as soon as this returns, so there it waits for the
   * clean-up.
   */
  @Override
  public void cancel() {
    ending = true;
    Mono<Void> release = Blocking.here(() -> release(false));
    (lease.owned() ? release.subscribeOn(threads) : release).subscribe();
  }

  private @Nullable Void takeConnection() throws Exception {
    Connection made = lease.connector().call();
    lock.lock();
    try {
      connection = made;
      return ending ? release(false) : null;
    } finally {
      lock.unlock();
    }
  }

  private <T> Mono<T> call(Work<T> work) {
    return Blocking.<T>here(() -> locked(work)).subscribeOn(threads);
  }

  private <T> @Nullable T locked(Work<T> work) throws Exception {
    lock.lock();
    try {
      if (ending || connection == null) {
        return null;
      }
      Driver known = driver;
      if (known == null) {
        known = Driver.of(connection);
        driver = known;
        inCallersTransaction = !lease.owned() && !connection.getAutoCommit();
        ownsTransaction = lease.owned() && !connection.getAutoCommit();
      }
      return work.on(known);
    } finally {
      lock.unlock();
    }
  }

  private @Nullable RecordBatch fetch(Driver on, Query query, Runnable beforeLast)
      throws Exception {
    if (cursor == null) {
      Driver.Prepared prepared = on.prepare(query);
      cursor =
          interruptibly(
              prepared.statement(),
              () ->
                  new JdbcCursor(
                      query, Objects.requireNonNull(dialect), on, prepared, () -> ending));
    }
    JdbcCursor open = cursor;
    RecordBatch batch =
        interruptibly(statement, () -> Optional.ofNullable(open.next())).orElse(null);
    if (open.isDrained()) {
      beforeLast.run();
    }
    return batch;
  }

  /** In PostgreSQL, a cancelled statement would take the rest of its transaction with it. */
  private <T> @Nullable T withSavepoint(Driver on, Callable<@Nullable T> work) throws Exception {
    Connection used = on.connection();
    boolean othersMayHaveWritten =
        !lease.owned() && (inCallersTransaction || (ownsTransaction && cursor != null));
    if (!(dialect instanceof PostgreSql && othersMayHaveWritten)
        || (cursor != null && cursor.isDrained())) {
      return work.call();
    }
    Savepoint before = used.setSavepoint();
    try {
      return work.call();
    } finally {
      try {
        if (wasInterrupted()) {
          used.rollback(before);
        }
        used.releaseSavepoint(before);
      } catch (SQLException aborted) {
        // The query itself has failed, and that is reported.
      }
    }
  }

  private <T> T interruptibly(@Nullable Statement running, Callable<T> work) throws Exception {
    synchronized (this) {
      statement = running;
      working = true;
    }
    try {
      return work.call();
    } finally {
      synchronized (this) {
        working = false;
      }
    }
  }

  private synchronized boolean wasInterrupted() {
    return interrupted;
  }

  private synchronized void interrupt() {
    Driver known = driver;
    if (working && known != null) {
      interrupted = true;
      known.cancel(statement);
    }
  }

  /** A statement that writes is left to finish if its work is to be kept. */
  private void awaitLock(boolean interrupting) {
    boolean restore = false;
    for (boolean locked = lock.tryLock(); !locked; ) {
      if (interrupting) {
        interrupt();
      }
      try {
        locked = lock.tryLock(MILLIS_BETWEEN_CANCELS, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        restore = true;
      }
    }
    if (restore) {
      Thread.currentThread().interrupt();
    }
  }

  private @Nullable Void release(boolean commit) throws SQLException {
    ending = true;
    awaitLock(!commit || onlyReads);
    try {
      Connection used = connection;
      connection = null;
      Connection owned = lease.owned() ? used : null;
      try (owned) {
        if (used != null && !used.isClosed()) {
          finish(used, commit);
        }
      }
      return null;
    } finally {
      lock.unlock();
    }
  }

  private void finish(Connection used, boolean commit) throws SQLException {
    boolean kept = false;
    try {
      closeStatement(commit);
      if (commit && ownsTransaction) {
        used.commit();
      }
      kept = commit;
    } finally {
      if (!kept && ownsTransaction) {
        rollBack(used, commit);
      }
      if (leftAutoCommit && !used.isClosed()) {
        used.setAutoCommit(true);
      }
      for (Last last : lastStatements) {
        if (!kept || !last.onlyAfterFailure) {
          try (Statement plain = used.createStatement()) {
            plain.execute(last.sql);
          }
        }
      }
    }
  }

  private static void rollBack(Connection used, boolean afterFailedCommit) throws SQLException {
    try {
      used.rollback();
    } catch (SQLException e) {
      if (!afterFailedCommit) { // which may have ended the transaction, and is the error to report
        throw e;
      }
    }
  }

  /** MySQL's drivers read all the remaining rows when a statement is closed. */
  private void closeStatement(boolean commit) throws SQLException {
    Statement open = statement;
    Driver known = driver;
    boolean unwanted = !commit || onlyReads;
    if (open == null || known == null) {
      return;
    } else if (unwanted && known.isMySql() && cursor != null && !cursor.isDrained()) {
      known.cancel(open);
    }
    try {
      open.close();
    } catch (SQLException e) {
      if (!unwanted) {
        throw e;
      }
    }
  }
}
