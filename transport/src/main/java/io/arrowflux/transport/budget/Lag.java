package io.arrowflux.transport.budget;

/**
 * How long a peer has kept us waiting since it last made progress. Progress is measured against
 * what it holds, so that a trickle of bytes cannot keep megabytes.
 */
public final class Lag {
  private static final int FRACTION_THAT_IS_PROGRESS = 64;

  private final CallAccount account;
  private boolean waiting;
  private long since;
  private long earlierNanos;
  private long moved;

  Lag(CallAccount account) {
    this.account = account;
  }

  /** From now on it is the peer's turn. */
  public synchronized void start() {
    if (!waiting) {
      waiting = true;
      since = System.nanoTime();
    }
  }

  /** The peer has moved some bytes, and it is our turn. */
  public synchronized void stop(long bytes) {
    moved += bytes;
    if (moved > account.held() / FRACTION_THAT_IS_PROGRESS) {
      moved = 0;
      earlierNanos = 0;
    } else if (waiting) {
      earlierNanos = nanos(System.nanoTime());
    }
    waiting = false;
  }

  public synchronized boolean isRunning() {
    return waiting;
  }

  synchronized long nanos(long now) {
    return waiting ? earlierNanos + now - since : 0;
  }
}
