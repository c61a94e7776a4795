package io.arrowflux.transport.budget;

import io.arrowflux.transport.TransportException;
import java.util.concurrent.atomic.AtomicLong;

/** What one call holds of a {@link Budget}, in both directions. Once closed, it counts nothing. */
public final class CallAccount {
  private static final long CLOSED = Long.MIN_VALUE;

  /** A source that takes longer than this for a batch is a quiet feed, and keeps no room. */
  private static final long RESERVATION_NANOS = 1_000_000_000;

  /** The call behind an account. Any thread may tell it these things. */
  public interface Owner {
    /** Runs a retry where the call's work belongs. */
    void resume(Runnable retry);

    void onMemory(long change);

    void onWait();

    void onEviction(TransportException reason);
  }

  final Owner owner;
  volatile Line.Place place = Line.Place.NONE;

  private final Budget budget;
  private final AtomicLong held = new AtomicLong();
  private final AtomicLong reserved = new AtomicLong();

  /** What it has just given back, and may take again without asking. */
  private final AtomicLong spare = new AtomicLong();

  private final Lag reading = new Lag(this);
  private final Lag writing = new Lag(this);
  private volatile long reservedAt;
  private volatile long sparedAt;
  private volatile boolean resting;

  CallAccount(Budget budget, Owner owner) {
    this.budget = budget;
    this.owner = owner;
  }

  /**
   * Asks for memory that is about to be allocated, as a step towards a whole or as all of it. After
   * a refusal, {@code retry} is run once.
   */
  public boolean tryCharge(long bytes, long whole, Runnable retry) {
    if (!take(bytes, whole, retry)) {
      return false;
    }
    if (!count(bytes)) {
      budget.adjust(-bytes);
    }
    return true;
  }

  /** Charges for what cannot wait, or gives back if negative. */
  public void adjust(long bytes) {
    if (!count(bytes)) {
      return;
    }
    if (bytes < 0 && budget.isEvicting() && place != Line.Place.FIRST) {
      keepSpare(-bytes);
    } else {
      budget.adjust(bytes - takeSpare(bytes));
    }
  }

  /** Keeps room for a batch that is about to be asked for, as {@link #tryCharge} would. */
  public boolean tryReserve(long bytes, Runnable retry) {
    if (!take(bytes, bytes, retry)) {
      return false;
    }
    keepReserved(bytes);
    return true;
  }

  /** Keeps room for a batch that has come, whether or not there is any. */
  public void reserve(long bytes) {
    budget.adjust(bytes);
    keepReserved(bytes);
  }

  /** How much it may copy for the peer at a time, without asking. */
  public long share() {
    return budget.share();
  }

  /** Whether memory may go to what only makes things faster. */
  public boolean hasPlenty() {
    return budget.hasPlenty();
  }

  public void dropReservation() {
    if (reserved.get() > 0) {
      giveBack(reserved.getAndSet(0));
    }
  }

  /** Says that a message is through. */
  public void rest() {
    if (place != Line.Place.NONE) {
      resting = true;
      budget.rest(this);
    }
  }

  /** How the peer keeps up in sending to us. */
  public Lag reading() {
    return reading;
  }

  /** How the peer keeps up in taking from us. */
  public Lag writing() {
    return writing;
  }

  /** Whether it has lately had to wait for memory, which is no fault of its peer. */
  public boolean isInLine() {
    return place != Line.Place.NONE;
  }

  public void close() {
    long before = held.getAndSet(CLOSED);
    if (before != CLOSED) {
      budget.close(this, before + reserved.getAndSet(0) + spare.getAndSet(0));
      owner.onMemory(-before);
    }
  }

  long held() {
    return Math.max(0, held.get()) + reserved.get();
  }

  boolean isClosed() {
    return held.get() == CLOSED;
  }

  boolean isResting() {
    return resting;
  }

  long lagNanos(long now) {
    return Math.max(reading.nanos(now), writing.nanos(now));
  }

  /** Gives back the room that it has kept for too long without using it. */
  void dropStale(long now) {
    if (now - sparedAt > Budget.ROUND.toNanos()) {
      giveBack(spare.getAndSet(0));
    }
    if (reserved.get() > 0 && now - reservedAt > RESERVATION_NANOS) {
      dropReservation();
      rest();
    }
  }

  private boolean take(long bytes, long whole, Runnable retry) {
    if (isClosed()) {
      budget.adjust(bytes); // its stream is ending, and must not wait in the line
      return true;
    }
    long own = takeSpare(bytes);
    boolean taken = budget.take(this, bytes - own, whole - own, retry);
    if (!taken) {
      resting = false;
      giveBack(own);
    }
    return taken;
  }

  /**
   * Or each batch of a healthy stream would lose its room to the crowd, until the next eviction.
   */
  private void keepSpare(long bytes) {
    sparedAt = System.nanoTime();
    spare.addAndGet(bytes);
    if (isClosed()) {
      giveBack(spare.getAndSet(0));
    }
  }

  private long takeSpare(long most) {
    return most <= 0 || spare.get() == 0
        ? 0
        : Math.min(most, spare.getAndUpdate(now -> Math.max(0, now - most)));
  }

  private void keepReserved(long bytes) {
    reservedAt = System.nanoTime();
    giveBack(reserved.getAndSet(bytes));
    if (isClosed()) {
      dropReservation();
    }
  }

  private boolean count(long bytes) {
    if (held.getAndAccumulate(bytes, (now, more) -> now == CLOSED ? now : now + more) == CLOSED) {
      return false;
    }
    owner.onMemory(bytes);
    return true;
  }

  private void giveBack(long bytes) {
    if (bytes > 0) {
      budget.adjust(-bytes);
    }
  }
}
