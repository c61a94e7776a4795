package io.arrowflux.transport.channel;

import io.arrowflux.transport.budget.Claim;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How many bytes one stream may read or write at a time. Large buffers are fast, but a stream with
 * a slow peer or sink holds its last buffer for long. So the size shrinks as the number of streams
 * in the JVM grows.
 */
public final class BufferShare {
  private static final long TOTAL = Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8);
  private static final int SMALLEST = 4 << 10;
  private static final int WHEN_SHORT = 64 << 10;
  private static final int LARGEST = 512 << 10;
  private static final AtomicInteger STREAMS = new AtomicInteger();

  private BufferShare() {}

  public static void join() {
    STREAMS.incrementAndGet();
  }

  public static void leave() {
    STREAMS.decrementAndGet();
  }

  public static int bytes() {
    return within(ofTheJvm());
  }

  /** One stream's equal share of the JVM's total for buffers, with no lower or upper bound. */
  public static long ofTheJvm() {
    return TOTAL / Math.max(1, STREAMS.get());
  }

  /**
   * Like {@link #bytes()}, but smaller when the server's budget is low. Small writes also make a
   * slow reader's progress visible.
   */
  public static int bytes(Claim claim) {
    return Math.min(
        claim.hasPlenty() ? bytes() : Math.min(bytes(), WHEN_SHORT), within(claim.share()));
  }

  private static int within(long share) {
    return (int) Math.max(SMALLEST, Math.min(LARGEST, Long.highestOneBit(share)));
  }
}
