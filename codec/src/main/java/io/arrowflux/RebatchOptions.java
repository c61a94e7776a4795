package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.pipeline.Rebatching;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** When {@link ArrowStream#rebatch(RebatchOptions)} ends a batch: at the first limit reached. */
public final class RebatchOptions {
  private final int maxRows;
  private final long maxBytes;
  private final @Nullable Duration maxWait;

  private RebatchOptions(int maxRows, long maxBytes, @Nullable Duration maxWait) {
    if (maxRows <= 0 || maxBytes <= 0) {
      throw new IllegalArgumentException(
          "a batch's limit must be positive, not " + Math.min(maxRows, maxBytes));
    }
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.maxWait = maxWait;
  }

  /** Batches of this many rows. */
  public static RebatchOptions ofRows(int maxRows) {
    return new RebatchOptions(maxRows, Long.MAX_VALUE, null);
  }

  /** Batches of up to this {@link RecordBatch#byteSize}. A larger row makes a batch of its own. */
  public static RebatchOptions ofBytes(long maxBytes) {
    return new RebatchOptions(Integer.MAX_VALUE, maxBytes, null);
  }

  /** Also limits the rows. */
  public RebatchOptions withMaxRows(int maxRows) {
    return new RebatchOptions(maxRows, maxBytes, maxWait);
  }

  /** Also limits the bytes; see {@link #ofBytes}. */
  public RebatchOptions withMaxBytes(long maxBytes) {
    return new RebatchOptions(maxRows, maxBytes, maxWait);
  }

  /**
   * Also ends a batch this long after its first row came, timed on {@code Schedulers.parallel()}.
   */
  public RebatchOptions withMaxWait(Duration maxWait) {
    if (maxWait.isNegative() || maxWait.isZero()) {
      throw new IllegalArgumentException("maxWait must be positive, not " + maxWait);
    }
    return new RebatchOptions(maxRows, maxBytes, maxWait);
  }

  Flux<RecordBatch> applyTo(Flux<RecordBatch> batches) {
    return Rebatching.rebatch(batches, maxRows, maxBytes, maxWait);
  }
}
