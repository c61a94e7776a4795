package io.arrowflux.ipc.framing;

/** One operator's memory: the guard that grants it, and what wakes the operator after a refusal. */
public record Account(Guard guard, Runnable retry) {
  public static final Account UNLIMITED = new Account(Guard.NONE, () -> {});

  public boolean tryCharge(long bytes) {
    return tryCharge(bytes, bytes);
  }

  /** Asks for one step towards a whole. */
  boolean tryCharge(long bytes, long whole) {
    return bytes == 0 || guard.tryCharge(bytes, whole, retry);
  }

  /** Charges, or gives back if negative, without waiting. */
  public void adjust(long bytes) {
    if (bytes > 0) {
      guard.charge(bytes);
    } else if (bytes < 0) {
      guard.release(-bytes);
    }
  }
}
