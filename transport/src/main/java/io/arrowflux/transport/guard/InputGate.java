package io.arrowflux.transport.guard;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.schema.Metadata;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.budget.Claim;
import io.arrowflux.transport.channel.Pulse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Tracks when one decoder is waiting for input, and fails the stream if the peer stalls in the
 * middle of a message.
 */
final class InputGate extends ClaimGate {
  private final Duration stallTimeout;
  private final Consumer<Metadata> onSchemaMessage;
  private final Consumer<Throwable> fail;

  /** One timer serves many chunks: when it fires, it looks at how long this wait has lasted. */
  private final Disposable.Swap timer = Disposables.swap();

  private final Scheduler clock = Schedulers.parallel();
  private final AtomicBoolean timerIsSet = new AtomicBoolean();
  private final AtomicLong waitingSince = new AtomicLong();
  private volatile boolean waitingBetweenMessages;
  private volatile boolean waitingInMessage;
  private volatile @Nullable Duration heartbeatTimeout;
  private volatile boolean wanted = true;
  private volatile @Nullable Runnable retry;

  InputGate(
      Claim claim,
      Runnable onWait,
      Duration stallTimeout,
      Consumer<Metadata> onSchemaMessage,
      Consumer<Throwable> fail) {
    super(claim, onWait);
    this.stallTimeout = stallTimeout;
    this.onSchemaMessage = onSchemaMessage;
    this.fail = fail;
  }

  /**
   * A decoder that reads ahead of demand gets only spare memory, and is never queued. It asks again
   * when its subscriber requests more.
   */
  @Override
  public boolean tryCharge(long bytes, long whole, Runnable retry) {
    if (!wanted) {
      return claim.tryCharge(bytes, whole, null);
    }
    if (this.retry == null) {
      this.retry = retry;
    }
    return super.tryCharge(bytes, whole, retry);
  }

  @Override
  public void setWanted(boolean now) {
    if (wanted != now) {
      wanted = now;
      if (!now) {
        withdraw();
      }
    }
  }

  @Override
  public void batchDone() {
    claim.batchDone();
  }

  @Override
  public void holdsPartial(long bytes) {
    claim.holdsPartial(bytes);
  }

  @Override
  public void awaitInput(long partialBytes) {
    if (partialBytes == 0) {
      timeHeartbeat();
      waitingBetweenMessages = true;
      return;
    }
    waitingSince.setRelease(clock.now(NANOSECONDS));
    waitingInMessage = true;
    setTimer(NANOSECONDS.convert(stallTimeout));
  }

  @Override
  public void onSchemaMessage(Metadata metadata) {
    onSchemaMessage.accept(metadata);
  }

  void expectHeartbeats(Duration within) {
    heartbeatTimeout = within;
    timeHeartbeat();
  }

  boolean isWaitingBetweenMessages() {
    return waitingBetweenMessages;
  }

  boolean isWaitingInMessage() {
    return waitingInMessage;
  }

  void received(int bytes) {
    waitingBetweenMessages = false;
    waitingInMessage = false;
    claim.moved(bytes);
  }

  /** No more input comes. */
  void close() {
    received(0);
    timer.dispose();
    claim.holdsPartial(0);
  }

  void withdraw() {
    Runnable asked = retry;
    if (asked != null) {
      claim.withdraw(asked);
    }
  }

  /**
   * The timer runs for a part of the shorter timeout, since a wait of the other kind may follow,
   * and so that a pause of this process shows as a timer that is late.
   */
  private void setTimer(long nanos) {
    if (!timerIsSet.get() && timerIsSet.compareAndSet(false, true)) {
      long most =
          Math.min(
              NANOSECONDS.convert(stallTimeout),
              NANOSECONDS.convert(Objects.requireNonNullElse(heartbeatTimeout, stallTimeout)));
      long delay = Math.min(nanos, Math.max(1, most / Pulse.BEATS));
      long due = clock.now(NANOSECONDS) + delay;
      timer.replace(clock.schedule(() -> checkStall(due), delay, NANOSECONDS));
    }
  }

  private void timeHeartbeat() {
    Duration timeout = heartbeatTimeout;
    if (timeout != null && !waitingInMessage) {
      waitingSince.setRelease(clock.now(NANOSECONDS));
      setTimer(NANOSECONDS.convert(timeout));
    }
  }

  private void checkStall(long due) {
    timerIsSet.set(false);
    boolean inMessage = waitingInMessage;
    Duration timeout = inMessage ? stallTimeout : waitingBetweenMessages ? heartbeatTimeout : null;
    if (timeout == null) {
      return;
    }
    long now = clock.now(NANOSECONDS);
    // The time by which the timer is late was our own pause, and does not count against the peer.
    long since =
        waitingSince.updateAndGet(start -> start + Math.max(0, Math.min(now - due, now - start)));
    long left = NANOSECONDS.convert(timeout) - (now - since);
    if (left > 0) {
      setTimer(left);
    } else if (inMessage) {
      fail.accept(
          new TransportException(
              TransportException.Kind.STALLED,
              "the peer sent nothing for "
                  + stallTimeout.toMillis()
                  + " ms in the middle of a message; the option is stallTimeout"));
    } else {
      fail.accept(Pulse.silence(timeout));
    }
  }
}
