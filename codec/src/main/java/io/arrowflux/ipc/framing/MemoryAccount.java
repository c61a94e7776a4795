package io.arrowflux.ipc.framing;

/** One operator's memory: the gate that grants it, and what wakes the operator after a refusal. */
public record MemoryAccount(MemoryGate gate, Runnable retry) {
  public static final MemoryAccount UNLIMITED = new MemoryAccount(MemoryGate.NONE, () -> {});

  public boolean tryCharge(long bytes) {
    return tryCharge(bytes, bytes);
  }

  /** Asks to charge {@code bytes}, as one step of an allocation that will grow to {@code whole}. */
  boolean tryCharge(long bytes, long whole) {
    return bytes == 0 || gate.tryCharge(bytes, whole, retry);
  }

  /** Charges, or gives back if negative, without waiting. */
  public void adjust(long bytes) {
    if (bytes > 0) {
      gate.charge(bytes);
    } else if (bytes < 0) {
      gate.release(-bytes);
    }
  }
}
