package io.arrowflux.transport.budget;

import io.arrowflux.transport.TransportException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What one call holds of a {@link Ledger}, in both directions. Within its room it takes no lock.
 * Once closed, it counts nothing and grants everything.
 */
public final class Claim {
  /** Fewer bytes within the ledger's patience are a trickle, which is no progress. */
  static final long PROGRESS_BYTES = 1 << 10;

  /** Up to this much of a message is granted step by step, so an announced size costs nothing. */
  private static final long FIRST_STEPS_BYTES = 16 << 10;

  /** So far below zero that no later charge brings it back. */
  private static final long CLOSED = Long.MIN_VALUE / 2;

  /** The call behind a claim. The ledger calls it under its lock, so it must only schedule work. */
  public interface Owner {
    void resume(Runnable retry);

    /** Asks it to look at its socket, and then to call {@link #blamePeer} if it waits for that. */
    void probe();

    void shed(TransportException reason);

    void onMemory(long change);
  }

  final long number;
  final Owner owner;
  private final Ledger ledger;
  private final AtomicLong held = new AtomicLong();
  private final AtomicLong moved = new AtomicLong();
  private final AtomicBoolean blamed = new AtomicBoolean();
  private volatile boolean writing;

  /** The size of a batch that its source has been asked for. */
  volatile long expected;

  // Changed under the ledger's lock.
  volatile long room;
  volatile boolean waiting;
  volatile boolean newcomer = true;
  volatile boolean turnIsOver;
  final Map<Runnable, Long> asks = new LinkedHashMap<>(2);
  long peak;
  long activeAt;
  long turnBeganAt;
  long waitingSince;
  long partial;
  long partialSince;
  private int lag;
  private boolean isPeersTurn;

  Claim(Ledger ledger, long number, Owner owner) {
    this.ledger = ledger;
    this.number = number;
    this.owner = owner;
  }

  /**
   * Asks for memory that is about to be allocated, as all of a message or as a step towards it. A
   * step gets room for the whole, so that half-received messages cannot wait for one another.
   *
   * @param retry runs once after a refusal. Without one, only spare memory is granted
   */
  public boolean tryCharge(long bytes, long whole, @Nullable Runnable retry) {
    // The last step copies from one a quarter its size.
    boolean onlyThisStep = bytes == whole || bytes <= FIRST_STEPS_BYTES || room >= held() + whole;
    boolean granted = findRoom(onlyThisStep ? bytes : whole + whole / 4, retry);
    if (granted) {
      adjust(bytes);
    }
    return granted;
  }

  /** Charges for memory that cannot wait, or gives it back if negative. */
  public void adjust(long bytes) {
    if (held.addAndGet(bytes) > CLOSED / 2) {
      owner.onMemory(bytes);
      coverNeeds();
    }
  }

  /** Keeps room for a batch that is about to be asked for. */
  public boolean tryExpect(long bytes, Runnable retry) {
    expected = 0;
    boolean granted = findRoom(bytes, retry);
    if (granted) {
      expect(bytes);
    }
    return granted;
  }

  /** Keeps room for a batch that has come, or none for 0. */
  public void expect(long bytes) {
    expected = bytes;
    coverNeeds();
  }

  /** The memory that was asked for with this retry is no longer wanted. */
  public void withdraw(Runnable retry) {
    if (waiting) {
      ledger.withdraw(this, retry);
    }
  }

  /** A sink or a socket has taken a batch, and wants the next. */
  public void batchDone() {
    moved(PROGRESS_BYTES);
    if (newcomer || turnIsOver) {
      ledger.batchDone(this);
    }
  }

  /** So many bytes have crossed the socket, either way. */
  public void moved(long bytes) {
    if (moved.get() < PROGRESS_BYTES) {
      moved.addAndGet(bytes);
    }
  }

  /** Answers a probe: it is the peer's turn to send or to read, or it has gone. */
  public void blamePeer() {
    blamed.set(true);
  }

  public void holdsPartial(long bytes) {
    if (ledger.limitsPartial(bytes)) {
      ledger.holdsPartial(this, bytes);
    }
  }

  /** Says whether a write waits for the peer. */
  public void setWriting(boolean writing) {
    this.writing = writing;
  }

  public boolean isWriting() {
    return writing;
  }

  public boolean isWaiting() {
    return waiting;
  }

  /** How much it may buffer for its peer without asking. */
  public long share() {
    return ledger.share();
  }

  /** Whether memory may go to what only makes things faster. */
  public boolean hasPlenty() {
    return ledger.hasPlenty();
  }

  public void close() {
    long before = held.getAndSet(CLOSED);
    if (before > CLOSED / 2) {
      ledger.close(this);
      owner.onMemory(-before);
    }
  }

  long held() {
    return Math.max(0, held.get());
  }

  long needs() {
    return held() + expected;
  }

  /** How much its room must grow for all that it waits for. */
  long lacks() {
    return needs() + asks.values().stream().mapToLong(Long::longValue).sum() - room;
  }

  boolean isClosed() {
    return held.get() <= CLOSED / 2;
  }

  void beginTurn(long now) {
    turnBeganAt = now;
    activeAt = now;
    turnIsOver = false;
  }

  /**
   * Counts one tick against the peer if a probe has blamed it. Returns whether it made progress.
   */
  boolean reviewProgress() {
    boolean progressed = moved.get() >= PROGRESS_BYTES;
    isPeersTurn = blamed.getAndSet(false);
    if (progressed) {
      moved.set(0);
      lag = 0;
    } else if (isPeersTurn) {
      lag++;
    }
    return progressed;
  }

  boolean isStalled() {
    return isPeersTurn && lag >= Ledger.PATIENCE && !isClosed();
  }

  private boolean findRoom(long bytes, @Nullable Runnable retry) {
    return (!waiting && held.get() + expected + bytes <= room) || ledger.ask(this, bytes, retry);
  }

  private void coverNeeds() {
    if (held.get() + (waiting ? 0 : expected) > room) {
      ledger.cover(this);
    }
  }
}
