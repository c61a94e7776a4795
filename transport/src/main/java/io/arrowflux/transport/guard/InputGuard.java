package io.arrowflux.transport.guard;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.schema.Metadata;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.budget.CallAccount;
import io.arrowflux.transport.budget.PartialLimit;
import io.arrowflux.transport.channel.BufferShare;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Watches one decoder: it fails a peer that stalls in a message, or hoards partial ones. */
final class InputGuard extends Charges {
  private final Duration stallTimeout;
  private final PartialLimit.Holder partial;
  private final Consumer<Metadata> onSchemaMessage;
  private final Consumer<Throwable> fail;

  /** One timer serves many chunks: when it fires, it looks at how long this wait has lasted. */
  private final Disposable.Swap timer = Disposables.swap();

  private final Scheduler clock = Schedulers.parallel();
  private final AtomicBoolean timerIsSet = new AtomicBoolean();
  private volatile boolean waitingInMessage;
  private volatile long waitingSince;

  /** What the schema may take without waiting, since its sender may need an early answer. */
  private long allowance;

  InputGuard(
      Guards guards,
      CallAccount account,
      Consumer<Metadata> onSchemaMessage,
      Consumer<Throwable> fail) {
    super(guards, account);
    this.onSchemaMessage = onSchemaMessage;
    this.fail = fail;
    allowance = BufferShare.bytes(account);
    stallTimeout = guards.options().stallTimeout();
    partial = guards.partialLimit.open(fail);
  }

  @Override
  public boolean tryCharge(long bytes, long whole, Runnable retry) {
    if (bytes > allowance) {
      return super.tryCharge(bytes, whole, retry);
    }
    allowance -= bytes;
    charge(bytes);
    return true;
  }

  @Override
  public void holdsPartial(long bytes) {
    partial.hold(bytes);
  }

  @Override
  public void awaitInput(long partialBytes) {
    account.reading().start();
    if (partialBytes == 0) {
      account.rest();
      return;
    }
    waitingSince = clock.now(NANOSECONDS);
    waitingInMessage = true;
    setTimer(NANOSECONDS.convert(stallTimeout));
  }

  @Override
  public void onSchemaMessage(Metadata metadata) {
    allowance = 0;
    onSchemaMessage.accept(metadata);
  }

  void received(int bytes) {
    waitingInMessage = false;
    account.reading().stop(bytes);
  }

  /** No more input comes. */
  void close() {
    received(0);
    timer.dispose();
    partial.close();
  }

  private void setTimer(long nanos) {
    if (!timerIsSet.get() && timerIsSet.compareAndSet(false, true)) {
      timer.replace(clock.schedule(this::checkStall, nanos, NANOSECONDS));
    }
  }

  private void checkStall() {
    timerIsSet.set(false);
    if (!waitingInMessage) {
      return;
    }
    long left = NANOSECONDS.convert(stallTimeout) - (clock.now(NANOSECONDS) - waitingSince);
    if (left > 0) {
      setTimer(left);
    } else {
      fail.accept(
          new TransportException(
              TransportException.Kind.STALLED,
              "the peer sent nothing for "
                  + stallTimeout.toMillis()
                  + " ms in the middle of a message; the option is stallTimeout"));
    }
  }
}
