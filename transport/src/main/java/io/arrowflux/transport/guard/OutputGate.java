package io.arrowflux.transport.guard;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Pace;
import io.arrowflux.transport.budget.Claim;
import org.jspecify.annotations.Nullable;

/**
 * Delays the request for a source's next batch until the budget has room for a batch the size of
 * the last one.
 */
final class OutputGate extends ClaimGate implements Pace {
  private final SharedLimits limits;

  private volatile @Nullable Runnable retry;

  /** 0 until the stream has had a batch. */
  private volatile long batchBytes;

  OutputGate(SharedLimits limits, Claim claim, Runnable onWait) {
    super(claim, onWait);
    this.limits = limits;
  }

  @Override
  public boolean mayAsk(Runnable later) {
    long known = batchBytes;
    if (known > 0) {
      claim.batchDone();
    }
    if (retry == null) {
      retry = later;
    }
    return reported(
        claim.isWaiting(), claim.tryExpect(known == 0 ? limits.usualBatchBytes : known, later));
  }

  /**
   * Reserves room for the first batch, which may have to wait for the response's headers before the
   * encoder takes it.
   */
  void arrived(@Nullable RecordBatch batch) {
    if (batchBytes == 0 && batch != null) {
      remember(1 + batch.byteSize());
      claim.expect(batchBytes);
    }
  }

  @Override
  public void charge(long bytes) {
    long known = batchBytes;
    if (bytes >= known / 2 && known > 0) {
      claim.expect(0);
    }
    super.charge(bytes);
    if (known > 0 && (bytes > known + known / 4 || bytes < known / 2)) {
      remember(Math.max(bytes, known - known / 4));
    }
  }

  /**
   * Withdraws any pending request for memory. A source may end without demand, while that request
   * still waits.
   */
  void close() {
    Runnable asked = retry;
    retry = null;
    if (asked != null) {
      claim.withdraw(asked);
    }
  }

  /**
   * Updates the size estimate. Called only for the first batch and for large changes, since writing
   * to shared fields is slow.
   */
  private void remember(long bytes) {
    batchBytes = bytes;
    limits.usualBatchBytes = bytes;
  }
}
