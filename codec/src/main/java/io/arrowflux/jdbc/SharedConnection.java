package io.arrowflux.jdbc;

import java.sql.Connection;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** The state shared by all sessions that use the same connection of the caller. */
final class SharedConnection {
  private static final Map<Connection, SharedConnection> KNOWN = new WeakHashMap<>();

  /** Held for each step, so that no other session's statement falls under a step's savepoint. */
  final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock.

  /**
   * How many sessions are in a transaction that was opened only for a PostgreSQL cursor. The last
   * one to leave commits it.
   */
  int inCursorsTransaction;

  /** Whether an insert has opened a transaction, or a savepoint within a cursor's. */
  boolean isInserting;

  static synchronized SharedConnection of(Connection connection) {
    return KNOWN.computeIfAbsent(connection, any -> new SharedConnection());
  }
}
