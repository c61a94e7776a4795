package io.arrowflux.transport;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * How a {@link ResumingClient} tries again. Immutable: each {@code with} method returns a changed
 * copy.
 */
public final class ResumeOptions {
  private static final ResumeOptions DEFAULTS =
      new ResumeOptions(
          100, Duration.ofMillis(100), Duration.ofSeconds(10), 32 << 20, failure -> {});

  private final int maxTries;
  private final Duration firstWait;
  private final Duration longestWait;
  private final long maxUnacknowledgedBytes;
  private final Consumer<Throwable> retryListener;

  private ResumeOptions(
      int maxTries,
      Duration firstWait,
      Duration longestWait,
      long maxUnacknowledgedBytes,
      Consumer<Throwable> retryListener) {
    if (maxTries < 1
        || maxUnacknowledgedBytes < 1
        || firstWait.compareTo(Duration.ZERO) <= 0
        || longestWait.compareTo(firstWait) < 0) {
      throw new IllegalArgumentException(
          "limits must be positive, and the longest wait no shorter than the first");
    }
    this.maxTries = maxTries;
    this.firstWait = firstWait;
    this.longestWait = longestWait;
    this.maxUnacknowledgedBytes = maxUnacknowledgedBytes;
    this.retryListener = Objects.requireNonNull(retryListener, "retryListener");
  }

  /** Keeps trying for about twelve minutes. */
  public static ResumeOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Gives up after this many consecutive tries that transfer no rows. A call that stayed open for a
   * minute after the server answered resets the count, even without rows. Default: 100.
   */
  public ResumeOptions withMaxTries(int tries) {
    return new ResumeOptions(tries, firstWait, longestWait, maxUnacknowledgedBytes, retryListener);
  }

  /**
   * Sets the wait between tries. It doubles with each try that transfers no rows, and is shortened
   * at random by up to half. Default: 100 ms to 10 s.
   */
  public ResumeOptions withBackoff(Duration first, Duration longest) {
    return new ResumeOptions(maxTries, first, longest, maxUnacknowledgedBytes, retryListener);
  }

  /**
   * Limits the unacknowledged bytes that an upload keeps in order to resend them. The upload may
   * exceed the limit by one batch. Default: 32 MiB.
   */
  public ResumeOptions withMaxUnacknowledgedBytes(long bytes) {
    return new ResumeOptions(maxTries, firstWait, longestWait, bytes, retryListener);
  }

  /** Hears of each failure after which the client tries again. It must not block. */
  public ResumeOptions withRetryListener(Consumer<Throwable> listener) {
    return new ResumeOptions(maxTries, firstWait, longestWait, maxUnacknowledgedBytes, listener);
  }

  /** See {@link #withMaxTries}. */
  public int maxTries() {
    return maxTries;
  }

  /** See {@link #withBackoff}. */
  public Duration firstWait() {
    return firstWait;
  }

  /** See {@link #withBackoff}. */
  public Duration longestWait() {
    return longestWait;
  }

  /** See {@link #withMaxUnacknowledgedBytes}. */
  public long maxUnacknowledgedBytes() {
    return maxUnacknowledgedBytes;
  }

  /** See {@link #withRetryListener}. */
  public Consumer<Throwable> retryListener() {
    return retryListener;
  }
}
