package io.arrowflux.transport.guard;

import io.arrowflux.ipc.framing.Guard;
import io.arrowflux.transport.budget.CallAccount;

/** Puts the codec's charges on a call's account, if the call is a server's. */
class Charges implements Guard {
  final Guards guards;
  final CallAccount account;

  Charges(Guards guards, CallAccount account) {
    this.guards = guards;
    this.account = account;
  }

  @Override
  public boolean tryCharge(long bytes, long whole, Runnable retry) {
    return !guards.serves || account.tryCharge(bytes, whole, retry);
  }

  @Override
  public void charge(long bytes) {
    if (guards.serves) {
      account.adjust(bytes);
    }
  }

  @Override
  public void release(long bytes) {
    if (guards.serves) {
      account.adjust(-bytes);
    }
  }
}
