package io.arrowflux.transport.flight.sql;

import io.arrowflux.transport.flight.FlightStatus;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * One connection of a {@link DatabaseService}: set up for its client, and restored before it goes
 * back.
 */
final class DatabaseLease implements FlightSqlService.Transaction {
  /**
   * A pool that grows to at most one thread per connection, so that releasing a connection never
   * queues behind tasks that wait for one.
   */
  private static final Scheduler WORKING =
      Schedulers.fromExecutor(
          Executors.newCachedThreadPool(
              task -> {
                var thread = new Thread(task, "arrowflux-flight-sql");
                thread.setDaemon(true);
                return thread;
              }));

  /**
   * Unlike the scheduler's own workers, these are not interrupted, which would close an embedded
   * database's files.
   */
  private static final Scheduler CONNECTING =
      Schedulers.fromExecutor(task -> Schedulers.boundedElastic().schedule(task));

  interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  private interface Undo {
    void run() throws SQLException;
  }

  private final Deque<Undo> undo = new ArrayDeque<>();

  /** Held by each statement of a transaction until its clean-up is done. */
  private final Phaser users = new Phaser(1);

  private @Nullable Connection connection;
  private boolean ended;
  private volatile boolean failed;

  Mono<DatabaseLease> connect(
      Callable<Connection> connector, SqlCall call, boolean readOnly, boolean transaction) {
    return Mono.<DatabaseLease>create(
            sink -> {
              try {
                setUp(connector.call(), call, readOnly, transaction);
                sink.success(this);
              } catch (Exception e) {
                sink.error(e);
              }
            })
        .subscribeOn(CONNECTING);
  }

  /** Cancelling waits for the driver, so it leaves the event loop. */
  <T> Flux<T> use(Function<Connection, Publisher<T>> work) {
    return Flux.defer(
            () -> {
              Connection open = open();
              return Flux.defer(() -> work.apply(open))
                  .doOnError(error -> failed = true)
                  .doFinally(signal -> users.arriveAndDeregister());
            })
        .cancelOn(WORKING);
  }

  /** Marks the lease as failed, so that a partial update is never committed. */
  void fail() {
    failed = true;
  }

  static <T> Mono<T> blocking(Connection connection, Work<T> work) {
    return Mono.fromCallable(
            () -> {
              synchronized (connection) { // a cancel must not give it back in the middle
                return work.on(connection);
              }
            })
        .subscribeOn(WORKING);
  }

  @Override
  public Mono<Void> end(boolean commit) {
    return Mono.<Void>create(
            sink -> {
              try {
                release(commit);
                sink.success();
              } catch (SQLException e) {
                sink.error(DatabaseService.explained(e));
              }
            })
        .subscribeOn(WORKING)
        .cache();
  }

  private synchronized Connection open() {
    if (ended || connection == null) {
      throw FlightStatus.ABORTED.because("the transaction has ended");
    }
    users.register();
    return connection;
  }

  private void setUp(Connection made, SqlCall call, boolean readOnly, boolean transaction)
      throws SQLException {
    synchronized (this) {
      if (ended) {
        made.close();
        return;
      }
      connection = made;
      users.register();
    }
    try {
      if (call.sessionOptions().get("catalog") instanceof String catalog) {
        // MySQL cannot unset its catalog, so restore to information_schema if there was none.
        String before =
            Objects.requireNonNullElse(made.getCatalog(), "")
                .replaceFirst("^$", "information_schema");
        made.setCatalog(catalog);
        undo.push(() -> made.setCatalog(before));
      }
      boolean autoCommit = made.getAutoCommit();
      made.setAutoCommit(true);
      undo.push(() -> made.setAutoCommit(autoCommit));
      if (call.sessionOptions().get("schema") instanceof String schema) {
        undo.push(restoringSchema(made));
        made.setSchema(schema);
      }
      if (readOnly) {
        beginReadOnly(made);
      } else if (transaction) {
        begin(made);
      }
    } finally {
      users.arriveAndDeregister();
    }
  }

  /**
   * Several drivers take {@code setReadOnly} for a hint, so each database is told in its own words.
   */
  private void beginReadOnly(Connection on) throws SQLException {
    switch (productOf(on)) {
      case "DuckDB" -> run(on, "BEGIN TRANSACTION READ ONLY", "ROLLBACK");
      case "SQLite" -> run(on, "PRAGMA query_only = ON", "PRAGMA query_only = OFF");
      case "MySQL", "MariaDB" -> {
        run(on, "SET SESSION TRANSACTION READ ONLY", "SET SESSION TRANSACTION READ WRITE");
        begin(on);
      }
      case "PostgreSQL" -> {
        begin(on);
        // After a query, the transaction can no longer be made writable.
        run(on, "SET TRANSACTION READ ONLY; SELECT 1", null);
      }
      default -> {
        boolean before = on.isReadOnly();
        on.setReadOnly(true);
        undo.push(() -> on.setReadOnly(before));
        begin(on);
      }
    }
  }

  private void begin(Connection on) throws SQLException {
    on.setAutoCommit(false);
    undo.push(
        () -> {
          on.rollback();
          on.setAutoCommit(true);
        });
  }

  private void run(Connection on, String sql, @Nullable String opposite) throws SQLException {
    try (Statement statement = on.createStatement()) {
      statement.execute(sql);
    }
    if (opposite != null) {
      undo.push(() -> run(on, opposite, null));
    }
  }

  private void release(boolean commit) throws SQLException {
    Connection used;
    synchronized (this) {
      used = ended ? null : connection;
      ended = true;
    }
    if (used == null) {
      return;
    }
    users.arriveAndAwaitAdvance();
    synchronized (used) {
      finish(used, commit);
    }
  }

  private void finish(Connection used, boolean commit) throws SQLException {
    try (used) {
      try {
        if (commit && failed) {
          throw new SQLException(
              "a statement of the transaction has failed, so all of it was rolled back", "40000");
        } else if (commit) {
          if (productOf(used).matches("PostgreSQL|DuckDB")) {
            run(used, "SELECT 1", null); // fails where a commit would roll back in silence
          }
          used.commit();
        }
      } finally {
        while (!undo.isEmpty()) {
          undo.pop().run();
        }
      }
    }
  }

  /** PostgreSQL has a list of schemas, of which JDBC knows only the first. */
  private Undo restoringSchema(Connection on) throws SQLException {
    if (!productOf(on).equals("PostgreSQL")) {
      String before = on.getSchema();
      return () -> on.setSchema(before);
    }
    try (Statement asking = on.createStatement();
        ResultSet line =
            asking.executeQuery(
                "SELECT format('SELECT set_config(''search_path'', %L, false)', current_setting('search_path'))")) {
      line.next();
      String restore = line.getString(1);
      return () -> run(on, restore, null);
    }
  }

  private static String productOf(Connection on) throws SQLException {
    return on.getMetaData().getDatabaseProductName();
  }
}
