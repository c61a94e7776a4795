package io.arrowflux.rows.mapping;

import io.arrowflux.error.ArrowException;

/**
 * The heap that reading may still fill. Runs, dictionaries, views and nulls let a small batch stand
 * for more objects than any heap holds.
 */
public final class HeapAllowance {
  private static final long QUARTER = Runtime.getRuntime().maxMemory() / 4;

  /** A reference, and a small object behind it. */
  private static final long BYTES_PER_ELEMENT = 24;

  private final long limit;
  private long left;

  public HeapAllowance() {
    this(QUARTER);
  }

  public HeapAllowance(long bytes) {
    limit = Math.min(bytes, QUARTER);
    left = limit;
  }

  void renew() {
    left = limit;
  }

  void spend(long bytes) {
    left -= bytes;
    if (left < 0) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "as Java objects, the values would take over %d bytes%s",
          limit, limit == QUARTER ? ", a quarter of the heap" : "");
    }
  }

  boolean trySpend(long bytes) {
    boolean fits = bytes <= left;
    left -= fits ? bytes : 0;
    return fits;
  }

  /** Returns the count, once it is safe to allocate. */
  int spendOnElements(int count) {
    spend(count * BYTES_PER_ELEMENT);
    return count;
  }
}
