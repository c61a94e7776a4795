package io.arrowflux.transport.guard;

import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.transport.budget.Claim;

/** Puts the codec's charges on a call's claim. */
class ClaimGate implements MemoryGate {
  final Claim claim;
  private final Runnable onWait;

  ClaimGate(Claim claim, Runnable onWait) {
    this.claim = claim;
    this.onWait = onWait;
  }

  @Override
  public boolean tryCharge(long bytes, long whole, Runnable retry) {
    return reported(claim.isWaiting(), claim.tryCharge(bytes, whole, retry));
  }

  @Override
  public void charge(long bytes) {
    claim.adjust(bytes);
  }

  @Override
  public void release(long bytes) {
    claim.adjust(-bytes);
  }

  final boolean reported(boolean waitedBefore, boolean granted) {
    if (!granted && !waitedBefore) {
      onWait.run();
    }
    return granted;
  }
}
