package io.arrowflux.jdbc;

import io.arrowflux.error.ArrowException;
import io.arrowflux.sql.session.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A session's part in its connection's transaction. For use under the connection's lock. */
final class Transaction {
  private enum Part {
    /** Autocommit, or the caller's transaction. */
    NONE,
    OWN,
    /**
     * A transaction that was opened only for a cursor. The caller still sees the connection as in
     * autocommit, so every statement that succeeded is committed.
     */
    CURSORS
  }

  private final Connection connection;
  private final SharedConnection shared;
  private final boolean owned;
  private final boolean isCallers;
  private boolean mayBeAborted;
  private Part part;
  private boolean leftAutoCommit;
  private boolean inserts;
  private @Nullable Savepoint beforeWrites;

  Transaction(Connection connection, boolean owned, SharedConnection shared) throws SQLException {
    this.connection = connection;
    this.shared = shared;
    this.owned = owned;
    boolean open = !connection.getAutoCommit();
    isCallers = open && !owned && shared.inCursorsTransaction == 0 && !shared.isInserting;
    part = open && owned ? Part.OWN : Part.NONE;
  }

  boolean isCallers() {
    return isCallers;
  }

  /**
   * Whether, in PostgreSQL, a failed statement would also abort the work of others in the
   * transaction.
   */
  boolean isShared() throws SQLException {
    return !connection.getAutoCommit() && !owned && part != Part.OWN && beforeWrites == null;
  }

  /** Returns whether it opened anything that the session must later end. */
  boolean begin(Session.Purpose purpose, boolean isPostgreSql) throws SQLException {
    mayBeAborted = isPostgreSql && !owned;
    if (isCallers || part == Part.OWN) {
      return !isCallers;
    }
    boolean writes = purpose != Session.Purpose.READ;
    if (writes && shared.isInserting) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "another insert is running on this connection, and its failure would undo this one; run them in turn, or pass a DataSource");
    }
    if (connection.getAutoCommit() && (writes || isPostgreSql)) {
      connection.setAutoCommit(false);
      leftAutoCommit = writes;
      part = writes ? Part.OWN : Part.CURSORS;
    } else if (shared.inCursorsTransaction > 0) {
      beforeWrites = writes ? connection.setSavepoint() : null;
      part = Part.CURSORS;
    }
    shared.inCursorsTransaction += part == Part.CURSORS ? 1 : 0;
    inserts = purpose == Session.Purpose.INSERT && part != Part.NONE;
    shared.isInserting |= inserts;
    return part != Part.NONE;
  }

  void end(boolean commit) throws SQLException {
    shared.isInserting &= !inserts;
    if (part == Part.CURSORS) {
      leaveCursors(commit);
    } else if (part == Part.OWN) {
      endOwn(commit);
    }
  }

  private void leaveCursors(boolean commit) throws SQLException {
    leftAutoCommit = --shared.inCursorsTransaction == 0;
    if (beforeWrites != null && !commit) {
      connection.rollback(beforeWrites);
    }
    if (leftAutoCommit) {
      endOwn(true);
    }
  }

  private void endOwn(boolean commit) throws SQLException {
    try {
      if (commit) {
        if (mayBeAborted) {
          // In an aborted transaction this fails, whereas commit() would silently roll back.
          var unused = connection.setSavepoint();
        }
        connection.commit();
      } else {
        connection.rollback();
      }
    } catch (SQLException failure) {
      try {
        connection.rollback();
      } catch (SQLException also) { // a failed commit may have ended the transaction
        failure.addSuppressed(also);
      }
      throw failure;
    } finally {
      if (leftAutoCommit && !connection.isClosed()) {
        connection.setAutoCommit(true);
      }
    }
  }
}
