package io.arrowflux.transport.guard;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Pace;
import io.arrowflux.transport.budget.CallAccount;
import org.jspecify.annotations.Nullable;

/** Lets a source be asked for a batch only when there is room for one like its last. */
final class OutputGuard extends Charges implements Pace {
  /** While memory is plentiful, so little is not worth reserving. */
  private static final long TRIFLE = 16 << 10;

  /** 0 until the stream has had a batch. */
  private volatile long batchBytes;

  OutputGuard(Guards guards, CallAccount account) {
    super(guards, account);
  }

  @Override
  public boolean mayAsk(Runnable later) {
    account.dropReservation();
    long likely = batchBytes == 0 ? guards.usualBatchBytes : batchBytes;
    return (likely <= TRIFLE && guards.budget.hasPlenty()) || account.tryReserve(likely, later);
  }

  /** The first may have to wait for a response's headers before the encoder takes it. */
  void arrived(@Nullable RecordBatch batch) {
    if (batchBytes == 0 && batch != null) {
      expect(1 + batch.byteSize());
      account.reserve(batchBytes);
    }
  }

  @Override
  public void charge(long bytes) {
    super.charge(bytes);
    long known = batchBytes;
    if (bytes >= known / 2) {
      account.dropReservation();
    }
    if (known > 0 && (bytes > known + known / 4 || bytes < known / 2)) {
      expect(Math.max(bytes, known - known / 4));
    }
  }

  /** Only when sizes change much, since writing to shared fields is slow. */
  private void expect(long bytes) {
    batchBytes = bytes;
    guards.usualBatchBytes = bytes;
  }
}
