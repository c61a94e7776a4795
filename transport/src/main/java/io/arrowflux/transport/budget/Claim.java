package io.arrowflux.transport.budget;

import io.arrowflux.transport.TransportException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One call's account in a {@link Ledger}, for both directions. A charge that fits the call's room
 * (the bytes reserved for it) takes no lock. A closed claim counts nothing and grants every
 * request.
 */
public final class Claim {
  /**
   * A peer must transfer this many bytes within {@link Ledger#PATIENCE} to count as progressing.
   */
  static final long PROGRESS_BYTES = 1 << 10;

  /**
   * Up to this size, a message's buffer is granted step by step, so a peer cannot reserve memory
   * just by announcing a large message.
   */
  private static final long FIRST_STEPS_BYTES = 16 << 10;

  /** So far below zero that no later charge brings it back. */
  private static final long CLOSED = Long.MIN_VALUE / 2;

  /** The call behind a claim. The ledger calls it under its lock, so it must only schedule work. */
  public interface Owner {
    void resume(Runnable retry);

    /**
     * Asks the call to check its socket, and to call {@link #blamePeer} if it is waiting for the
     * peer.
     */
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

  /** The estimated size of the batch that has been requested from the call's source. */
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
    // Reserve an extra quarter: the last step copies from a buffer a quarter of the final size.
    boolean onlyThisStep = bytes == whole || bytes <= FIRST_STEPS_BYTES || room >= held() + whole;
    boolean granted = findRoom(onlyThisStep ? bytes : whole + whole / 4, retry);
    if (granted) {
      adjust(bytes);
    }
    return granted;
  }

  /** Charges for memory that cannot wait for a grant. A negative count releases memory. */
  public void adjust(long bytes) {
    if (held.addAndGet(bytes) > CLOSED / 2) {
      owner.onMemory(bytes);
      coverNeeds();
    }
  }

  /**
   * Reserves room for a batch before it is requested from the source. Returns false if the call
   * must wait.
   */
  public boolean tryExpect(long bytes, Runnable retry) {
    expected = 0;
    boolean granted = findRoom(bytes, retry);
    if (granted) {
      expect(bytes);
    }
    return granted;
  }

  /** Reserves room for a batch that has already arrived. 0 clears the reservation. */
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

  /**
   * Answers a probe: the call is waiting for its peer to send or to read, or the peer has
   * disconnected.
   */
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

  /** Whether less than half of the budget is used, so that memory may be spent on speed alone. */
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

  /** How many bytes this call's room must grow by to grant all its pending requests. */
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
