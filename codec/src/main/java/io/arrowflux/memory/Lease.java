package io.arrowflux.memory;

import java.lang.invoke.VarHandle;

/**
 * The time for which reused memory holds one message. Readers check the lease after each read, and
 * the owner ends the lease before it writes again, so not even a racing thread gets the next
 * message's bytes.
 */
public final class Lease {
  private volatile boolean ended;

  /** From here on, the memory may be overwritten. */
  public void end() {
    ended = true;
    VarHandle.storeStoreFence();
  }

  /** Throws unless all that this thread has read so far was read within the lease. */
  public void check() {
    VarHandle.loadLoadFence();
    if (ended) {
      throw new IllegalStateException(
          "this batch's memory was reused when its scope ended; keep a copy() of it instead");
    }
  }
}
