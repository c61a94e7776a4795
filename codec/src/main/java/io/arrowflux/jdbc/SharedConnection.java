package io.arrowflux.jdbc;

import java.sql.Connection;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** What the sessions on one of the caller's connections must know of each other. */
final class SharedConnection {
  private static final Map<Connection, SharedConnection> KNOWN = new WeakHashMap<>();

  /** Held for each step, so that no other session's statement falls under a step's savepoint. */
  final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock.

  /**
   * The sessions in a transaction that was opened only for a PostgreSQL cursor. The last one out
   * commits.
   */
  int inCursorsTransaction;

  /** Whether an insert has opened a transaction, or a savepoint within a cursor's. */
  boolean isInserting;

  static synchronized SharedConnection of(Connection connection) {
    return KNOWN.computeIfAbsent(connection, any -> new SharedConnection());
  }
}
