package io.arrowflux.jdbc;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.sql.internal.Dialect;
import io.arrowflux.sql.internal.Execution;
import io.arrowflux.sql.internal.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.publisher.SynchronousSink;

/** One run of a query: its connection, transaction and statement. The lock guards their use. */
final class JdbcExecution implements Execution {
  private final Query query;
  private final QueryText text;
  private final Callable<Connection> connector;
  private final boolean ownsConnection;

  private volatile boolean closed;

  /** Set while the driver works, unless cancelling would abort the caller's transaction. */
  private volatile @Nullable Statement cancellable;

  /** The thread that is handing a batch on. */
  private volatile @Nullable Thread emitter;

  private @Nullable Connection connection;
  private @Nullable Statement statement;
  private @Nullable JdbcCursor cursor;
  private boolean inCallersTransaction;
  private boolean ownsTransaction;
  private boolean leftAutoCommit;

  JdbcExecution(
      Query query, QueryText text, Callable<Connection> connector, boolean ownsConnection) {
    this.query = query;
    this.text = text;
    this.connector = connector;
    this.ownsConnection = ownsConnection;
  }

  @Override
  public Flux<RecordBatch> run() {
    Mono<Void> connect = Blocking.here(this::connect);
    return (ownsConnection ? connect.subscribeOn(Blocking.CONNECTING) : connect)
        .thenMany(Flux.generate(this::emit).subscribeOn(Blocking.WORK));
  }

  @Override
  public Mono<Void> close(SignalType outcome) {
    closed = true;
    Callable<@Nullable Void> release = () -> release(outcome != SignalType.ON_ERROR);
    // On our own thread it is done at once, so after take(1) the connection is free for more.
    return Thread.currentThread().equals(emitter) ? Blocking.here(release) : Blocking.call(release);
  }

  private @Nullable Void connect() throws Exception {
    Connection made = connector.call();
    synchronized (this) {
      connection = made;
      return closed ? release(false) : null;
    }
  }

  private void emit(SynchronousSink<RecordBatch> sink) {
    RecordBatch batch;
    try {
      batch = next();
    } catch (Throwable e) {
      if (closed) {
        sink.complete(); // nobody listens, and the failure is that of our own cancelling
      } else {
        sink.error(e);
      }
      return;
    }
    emitter = Thread.currentThread();
    if (batch == null) {
      sink.complete();
    } else {
      sink.next(batch);
    }
    emitter = null;
  }

  private synchronized @Nullable RecordBatch next() throws Exception {
    if (closed || connection == null) {
      return null;
    }
    try {
      if (cursor == null) {
        cursor = execute(connection);
        return cursor.header();
      }
      cancellable = inCallersTransaction ? null : statement;
      return cursor.next(() -> closed);
    } finally {
      cancellable = null;
    }
  }

  private JdbcCursor execute(Connection on) throws SQLException {
    Dialect dialect = JdbcDatabase.dialectOf(on);
    boolean autoCommit = on.getAutoCommit();
    inCallersTransaction = !autoCommit && !ownsConnection;
    if (autoCommit && dialect == Dialect.POSTGRESQL) {
      on.setAutoCommit(false); // or its driver gathers the whole result
      leftAutoCommit = true;
    }
    ownsTransaction = leftAutoCommit || (ownsConnection && !autoCommit);
    statement = text.statementOn(on);
    // Connector/J streams with this one fetch size only.
    boolean connectorJ = on.getMetaData().getDriverName().startsWith("MySQL Connector");
    int firstFetch = Math.min(JdbcCursor.FIRST_FETCH, query.maxRows());
    statement.setFetchSize(connectorJ ? Integer.MIN_VALUE : firstFetch);
    cancellable = inCallersTransaction ? null : statement;
    return new JdbcCursor(query, dialect, closed ? null : text.execute(statement), firstFetch);
  }

  private @Nullable Void release(boolean commit) throws SQLException {
    boolean cancelled = cancelWork();
    synchronized (this) {
      Connection used = connection;
      connection = null;
      if (used == null) {
        return null;
      }
      Connection owned = ownsConnection ? used : null;
      try (owned) {
        closeStatement(used, commit && !cancelled);
      }
    }
    return null;
  }

  private boolean cancelWork() {
    Statement working = cancellable;
    try {
      if (working != null) {
        working.cancel();
      }
    } catch (SQLException unable) {
      // Then the work runs to its end, and the lock waits for that.
    }
    return working != null;
  }

  private void closeStatement(Connection used, boolean commit) throws SQLException {
    try {
      if (statement != null) {
        statement.close();
      }
    } finally {
      if (ownsTransaction && !used.isClosed()) {
        endTransaction(used, commit);
      }
    }
  }

  private void endTransaction(Connection used, boolean commit) throws SQLException {
    try {
      if (commit) {
        used.commit();
      } else {
        used.rollback();
      }
    } finally {
      if (leftAutoCommit) {
        used.setAutoCommit(true);
      }
    }
  }
}
