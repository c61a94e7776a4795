package io.arrowflux.transport.channel;

import io.arrowflux.transport.budget.Claim;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How much one stream may read or write at a time. Large pieces are fast, but a stream whose peer
 * or sink is slow sits on its last one, so the pieces shrink as the streams of a JVM multiply.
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

  /** One stream's part of what all may buffer, however large or small that is. */
  public static long ofTheJvm() {
    return TOTAL / Math.max(1, STREAMS.get());
  }

  /**
   * The same, or less where a server's budget is short. Small writes also show a slow reader's
   * progress.
   */
  public static int bytes(Claim claim) {
    return Math.min(
        claim.hasPlenty() ? bytes() : Math.min(bytes(), WHEN_SHORT), within(claim.share()));
  }

  private static int within(long share) {
    return (int) Math.max(SMALLEST, Math.min(LARGEST, Long.highestOneBit(share)));
  }
}
