package io.arrowflux.rows.mapping;

import io.arrowflux.error.ArrowException;
import java.util.function.LongConsumer;

/**
 * Limits the memory that reading objects may still allocate. With compression, runs, dictionaries,
 * views and nulls, a small batch can expand to more objects than any heap holds.
 */
public final class HeapAllowance {
  private static final long QUARTER = Runtime.getRuntime().maxMemory() / 4;

  /** A reference, and a small object behind it. */
  private static final long BYTES_PER_ELEMENT = 24;

  /** The least that an element takes as text: a digit and a comma. */
  private static final long CONTENT_PER_ELEMENT = 2;

  private static final long CHARGE_STEP = 64 << 10;

  private final long contentLimit;
  private final String option;
  private final LongConsumer budget;
  private long heap;
  private long content;
  private long charged;

  /** A quarter of the heap. */
  public HeapAllowance() {
    this(Long.MAX_VALUE, "", bytes -> {});
  }

  /**
   * @param contentLimit a limit on the least size that the values would have as text, such as JSON
   * @param option the setting behind that limit
   * @param budget is charged for the heap as it is used, and may throw
   */
  public HeapAllowance(long contentLimit, String option, LongConsumer budget) {
    this.contentLimit = contentLimit;
    this.option = option;
    this.budget = budget;
  }

  void renew() {
    heap = 0;
    content = 0;
  }

  /** For text or bytes. */
  void spend(long bytes) {
    spend(bytes, bytes);
  }

  /** For the elements of an array of primitives. */
  void spendOnNumbers(int count) {
    spend((long) count * Long.BYTES, count * CONTENT_PER_ELEMENT);
  }

  /** Returns the count, once it is safe to allocate. */
  int spendOnElements(int count) {
    spend(count * BYTES_PER_ELEMENT, count * CONTENT_PER_ELEMENT);
    return count;
  }

  /**
   * Charges for many rows at once if they all fit. Otherwise it charges nothing and returns false,
   * so that reading row by row can find the row that is too large.
   */
  boolean trySpend(long bytes, int elements) {
    long ofHeap = bytes + elements * BYTES_PER_ELEMENT;
    long ofContent = bytes + elements * CONTENT_PER_ELEMENT;
    boolean fits = ofHeap <= QUARTER - heap && ofContent <= contentLimit - content;
    if (fits) {
      spend(ofHeap, ofContent);
    }
    return fits;
  }

  private void spend(long ofHeap, long ofContent) {
    heap += ofHeap;
    content += ofContent;
    if (content > contentLimit) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "the values expand to over %d bytes; the option is %s", contentLimit, option);
    } else if (heap > QUARTER) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "as Java objects, the values would take over %d bytes, a quarter of the heap", QUARTER);
    } else if (heap - charged >= CHARGE_STEP) {
      budget.accept(heap - charged);
      charged = heap;
    }
  }
}
