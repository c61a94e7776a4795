package io.arrowflux.transport.guard;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Pace;
import io.arrowflux.transport.budget.Claim;
import org.jspecify.annotations.Nullable;

/** Lets a source be asked for a batch only when there is room for one like its last. */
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

  /** The first may have to wait for a response's headers before the encoder takes it. */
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

  /** The source has ended, which it may do unasked. */
  void close() {
    Runnable asked = retry;
    retry = null;
    if (asked != null) {
      claim.withdraw(asked);
    }
  }

  /** Only when sizes change much, since writing to shared fields is slow. */
  private void remember(long bytes) {
    batchBytes = bytes;
    limits.usualBatchBytes = bytes;
  }
}
