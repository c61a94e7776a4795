package io.arrowflux.jdbc;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.sql.SqlDescription;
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
import java.time.Duration;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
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

  private final Lease lease;
  private final Scheduler threads;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<String> lastStatements = new CopyOnWriteArrayList<>();
  private volatile boolean ending;
  private volatile boolean onlyReads;
  private volatile @Nullable Driver driver;
  private volatile @Nullable Statement statement;
  private volatile @Nullable Transaction transaction;

  /**
   * Once rows have been emitted, the subscriber may run statements of its own on the connection.
   */
  private volatile boolean hasEmittedRows;

  // Guarded by this, so that a cancel cannot reach the statement after the one that it was meant
  // for.
  private boolean working;
  private boolean interrupted;
  private boolean letsFetchFinish;

  // Guarded by the lock.
  private @Nullable Connection connection;
  private @Nullable Dialect dialect;
  private @Nullable JdbcCursor cursor;
  private SharedConnection shared = new SharedConnection();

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
    return transaction().isCallers();
  }

  /** PostgreSQL's driver gathers the whole result unless it is in a transaction. */
  @Override
  public Mono<Boolean> begin(Purpose purpose) {
    onlyReads = purpose == Purpose.READ;
    return call(on -> transaction().begin(purpose, dialect instanceof PostgreSql));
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
                hasEmittedRows |= batch.rowCount() > 0;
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
  public Mono<Void> run(String sql, @Nullable String undo) {
    return call(
        on -> {
          try (Statement plain = on.connection().createStatement()) {
            interruptibly(
                plain,
                () -> {
                  plain.execute(sql);
                  return undo != null && lastStatements.add(undo);
                });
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
            interruptibly(
                insert,
                () -> on.executeEach(insert, Objects.requireNonNull(dialect), bindings.get()));
          }
          return null;
        });
  }

  /** Emits how many rows it changed, or -1 if the driver does not say. */
  Mono<Long> update(String sql, @Nullable RecordBatch parameters) {
    return call(
        on -> {
          Dialect known = Objects.requireNonNull(dialect);
          try (Statement update =
              parameters == null
                  ? on.connection().createStatement()
                  : on.connection().prepareStatement(sql)) {
            if (parameters == null) {
              return interruptibly(
                  update, () -> update.execute(sql) ? -1L : Math.max(0L, update.getUpdateCount()));
            }
            List<List<@Nullable Object>> rows =
                IntStream.range(0, parameters.rowCount())
                    .mapToObj(row -> Driver.parametersOf(known, parameters, row))
                    .toList();
            int[] counts =
                interruptibly(
                    update, () -> on.executeEach((PreparedStatement) update, known, rows));
            return IntStream.of(counts).anyMatch(count -> count < 0)
                ? -1
                : IntStream.of(counts).asLongStream().sum();
          }
        });
  }

  Mono<SqlDescription> describe(String sql) {
    return call(
        on -> {
          try (PreparedStatement asking = on.prepareToDescribe(sql)) {
            return Declarations.describe(asking, Objects.requireNonNull(dialect));
          }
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
   * On the caller's own connection, this waits for the clean-up, because the caller may use the
   * connection as soon as this returns.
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
      shared = lease.owned() ? shared : SharedConnection.of(made);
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
    shared.lock.lock();
    try {
      if (ending || connection == null) {
        return null;
      }
      Driver known = driver;
      if (known == null) {
        known = Driver.of(connection);
        driver = known;
        transaction = new Transaction(connection, lease.owned(), shared);
      }
      return work.on(known);
    } finally {
      shared.lock.unlock();
      lock.unlock();
    }
  }

  private Transaction transaction() {
    return Objects.requireNonNull(transaction);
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

  /**
   * Runs work under a savepoint where needed. In PostgreSQL, cancelling a statement would otherwise
   * abort the whole transaction.
   */
  private <T> @Nullable T withSavepoint(Driver on, Callable<@Nullable T> work) throws Exception {
    // After a failure, any use of the connection would fail too, and hide the first error.
    if ((cursor != null && cursor.hasEnded())
        || !(dialect instanceof PostgreSql && transaction().isShared())) {
      return work.call();
    }
    synchronized (this) {
      letsFetchFinish = hasEmittedRows; // a rollback could undo the subscriber's writes
    }
    Savepoint before = on.connection().setSavepoint();
    try {
      return work.call();
    } finally {
      try {
        on.connection().releaseSavepoint(before);
      } catch (SQLException aborted) {
        // A query that failed by itself aborts the caller's transaction, as it does in plain JDBC.
        if ((wasInterrupted() || !transaction().isCallers()) && !on.connection().isClosed()) {
          on.connection().rollback(before);
        }
      }
    }
  }

  /** Runs work that a cancel stops, and so does the timeout of Spring's transaction. */
  private <T> T interruptibly(@Nullable Statement running, Callable<T> work) throws Exception {
    synchronized (this) {
      statement = running;
    }
    long millisLeft = lease.millisLeft().getAsLong();
    Disposable timer =
        millisLeft == 0
            ? Disposables.disposed()
            : Flux.interval(
                    Duration.ofMillis(millisLeft), Duration.ofMillis(MILLIS_BETWEEN_CANCELS))
                .onBackpressureDrop()
                .publishOn(threads, 1)
                .subscribe(tick -> interrupt(true));
    synchronized (this) {
      working = true;
    }
    try {
      return work.call();
    } finally {
      synchronized (this) {
        working = false;
      }
      timer.dispose();
      // A timeout is thrown here, whatever it did to the work.
      var unused = lease.millisLeft().getAsLong();
    }
  }

  private synchronized boolean wasInterrupted() {
    return interrupted;
  }

  /** A transaction that has timed out is lost anyway, so there no fetch is left to finish. */
  private synchronized void interrupt(boolean timedOut) {
    Driver known = driver;
    if (working && (timedOut || !letsFetchFinish) && known != null) {
      interrupted = true;
      known.cancel(statement);
    }
  }

  /**
   * Takes the lock, and meanwhile cancels the running statement if {@code interrupting}. A
   * statement whose writes are to be kept is left to finish.
   */
  private void awaitLock(boolean interrupting) {
    boolean restore = false;
    for (boolean locked = lock.tryLock(); !locked; ) {
      if (interrupting) {
        interrupt(false);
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
    shared.lock.lock();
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
      shared.lock.unlock();
      lock.unlock();
    }
  }

  private void finish(Connection used, boolean commit) throws SQLException {
    boolean closed = false;
    try {
      closeStatement(commit);
      closed = true;
    } finally {
      try {
        if (transaction != null) {
          transaction.end(commit && closed);
        }
      } finally {
        for (String last : lastStatements) {
          try (Statement plain = used.createStatement()) {
            plain.execute(last);
          }
        }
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
