package io.arrowflux.transport;

import io.arrowflux.column.RecordBatch;

/**
 * Hears what passes through a server or client, for metrics. It is called from many threads, event
 * loops among them, so it must be quick and must not throw.
 */
public interface StreamListener {
  /** Which way a stream flows. An exchange has one of each. */
  enum Direction {
    /** From the peer. */
    IN,
    /** To the peer. */
    OUT
  }

  /** A stream has begun. */
  default void onOpen(Peer peer, Direction direction) {}

  /** A batch was decoded, or is about to be encoded. */
  default void onBatch(Peer peer, Direction direction, RecordBatch batch) {}

  /** So many bytes of Arrow data, as compressed, were read or are about to be written. */
  default void onBytes(Peer peer, Direction direction, int count) {}

  /** A stream has completed, failed or been cancelled. */
  default void onClose(Peer peer, Direction direction) {}

  /** A call has failed, or a connection was refused. An exchange fails once, not once each way. */
  default void onError(Peer peer, Throwable error) {}

  /**
   * The memory that a server holds for a peer has changed by this many bytes. A negative change is
   * a release.
   */
  default void onMemory(Peer peer, long change) {}

  /** A peer has to wait for memory, or for its connection to be let in. */
  default void onWait(Peer peer) {}

  /** A peer was evicted to free its memory or its connection slot for other peers. */
  default void onEviction(Peer peer) {}
}
