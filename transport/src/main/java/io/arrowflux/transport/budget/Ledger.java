package io.arrowflux.transport.budget;

import io.arrowflux.transport.TransportException;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One server's memory budget, as a state machine with no threads and no clock. Calls tell it what
 * they need through their {@link Claim}s, and time passes only in {@link #tick}.
 *
 * <p>Each call has <i>room</i>, which covers what it holds and what it has just held. The rooms add
 * up to the limit at most, except that one call at a time may <i>borrow</i> beyond it. A call that
 * finds no room waits in the {@link Line}. While any wait, busy calls take turns, and calls whose
 * peers have stalled are shed. {@code LedgerSimulationTest} checks what follows from that.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // only written under the lock
public final class Ledger {
  public static final Duration TICK = Duration.ofMillis(100);

  /**
   * For how many ticks a peer may stall before its call may be shed (failed) in favour of waiting
   * calls.
   */
  public static final int PATIENCE = 20;

  /**
   * The length of a turn in ticks: how long a call keeps room that it does not use, or that other
   * calls wait for.
   */
  static final int TURN = 10;

  /**
   * Every call is granted this many bytes even if the budget is full, so that it can start and its
   * peer can be told why it fails.
   */
  static final long FREE_BYTES = 4 << 10;

  /**
   * The pause after shedding a waiting call, so that calls that depended on it can end before
   * another is shed.
   */
  private static final int TICKS_BETWEEN_SHEDS = 5;

  /** When no call makes any progress, the longest wait is divided by this factor. */
  static final int STANDSTILL_FACTOR = 6;

  private final long limit;
  private final long partialLimit;
  private final long longestWait;
  private final Runnable startTicking;
  private final Set<Claim> claims = new LinkedHashSet<>();
  private final Line line = new Line();
  private volatile int calls;

  /** The sum of all rooms, without the loan. */
  private volatile long used;

  /**
   * The part of {@link #used} that belongs to newcomers: calls that have not finished a batch yet.
   */
  private long usedByNewcomers;

  /**
   * The largest room of any call that has finished a batch. Newcomers must leave this many bytes of
   * the budget to such calls.
   */
  private long reserve;

  private long heldByWaiters;
  private @Nullable Claim borrower;
  private long loan;
  private long partialBytes;
  private long events;
  private boolean ticking;
  private long now;
  private long lastServed;
  private long lastMoved;
  private long lastShed;

  /**
   * @param startTicking asks for {@link #tick} to be called, until that returns false
   */
  public Ledger(long limit, long partialLimit, Duration longestWait, Runnable startTicking) {
    this.limit = limit;
    this.partialLimit = partialLimit;
    this.longestWait = TimeUnit.NANOSECONDS.convert(longestWait) / TICK.toNanos();
    this.startTicking = startTicking;
  }

  public synchronized Claim open(Claim.Owner owner) {
    var claim = new Claim(this, ++events, owner);
    claims.add(claim);
    calls = claims.size();
    return claim;
  }

  /** Lets one tick pass. Returns whether more are needed. */
  public synchronized boolean tick() {
    now++;
    reserve = 0;
    heldByWaiters = 0;
    for (Claim claim : claims) {
      review(claim);
    }
    line.all().stream()
        .filter(each -> each.equals(borrower) || isMinor(each, each.lacks()))
        .forEach(this::grant);
    serve();
    shedStalled();
    shedWaiting();
    ticking = !line.isEmpty() || !hasPlenty() || borrower != null;
    return ticking;
  }

  boolean hasPlenty() {
    return used < limit / 2;
  }

  /** Each call's equal share of a quarter of the budget. */
  long share() {
    return limit / 4 / Math.max(1, calls);
  }

  /**
   * Grants room for more bytes if possible. Otherwise returns false, and queues the call if a retry
   * is given.
   */
  synchronized boolean ask(Claim claim, long bytes, @Nullable Runnable retry) {
    long growth = claim.needs() + bytes - claim.room;
    boolean minor = claim.isClosed() || isMinor(claim, growth);
    boolean inTurn =
        claim.equals(borrower) ? !claim.turnIsOver : line.isEmpty() && fits(claim, growth);
    if (minor || (inTurn && (retry != null || used + growth <= limit / 2))) {
      withdraw(claim, retry);
      resize(claim, claim.room + Math.max(0, growth));
      claim.activeAt = now;
      if (!minor && !claim.equals(borrower)) {
        claim.beginTurn(now);
      }
      return true;
    }
    if (retry != null) {
      lastServed = line.isEmpty() ? now : lastServed;
      line.add(claim, retry, bytes, now);
      resize(claim, Math.min(claim.room, claim.held()));
      serve();
      keepTicking();
    }
    return false;
  }

  synchronized void withdraw(Claim claim, @Nullable Runnable retry) {
    if (retry != null && line.remove(claim, retry)) {
      serve();
    }
  }

  /** Grows a call's room to cover memory that is already allocated, even beyond the limit. */
  synchronized void cover(Claim claim) {
    resize(claim, Math.max(claim.room, claim.waiting ? claim.held() : claim.needs()));
  }

  synchronized void batchDone(Claim claim) {
    if (claim.newcomer) {
      usedByNewcomers -= claim.room - (claim.equals(borrower) ? loan : 0);
      claim.newcomer = false;
      reserveFor(claim);
    }
    if (claim.turnIsOver) {
      resize(claim, Math.min(claim.room, claim.held()));
    }
    serve();
  }

  boolean limitsPartial(long bytes) {
    return partialLimit < limit || bytes > partialLimit;
  }

  /**
   * Records a call's bytes of partly received messages. Over the limit, sheds the call that has
   * held the most for the longest. Refusing the latest request instead would let one call block all
   * others.
   */
  synchronized void holdsPartial(Claim claim, long bytes) {
    if (claim.isClosed()) {
      return;
    }
    events++;
    claim.partialSince = claim.partial == 0 ? events - 1 : claim.partialSince;
    partialBytes += bytes - claim.partial;
    claim.partial = bytes;
    while (partialBytes > partialLimit) {
      shed(
          claim.partial > partialLimit
              ? claim
              : Collections.max(
                  claims,
                  Comparator.comparingDouble(
                      each -> (double) each.partial * (events - each.partialSince))),
          "partly received messages need more than %d bytes; the option is maxPartialBytes"
              .formatted(partialLimit));
    }
  }

  synchronized void close(Claim claim) {
    resize(claim, 0);
    claims.remove(claim);
    calls = claims.size();
    line.leave(claim);
    partialBytes -= claim.partial;
    claim.partial = 0;
    serve();
  }

  /** Notes a call's progress, and takes back the room that it does not use. */
  private void review(Claim claim) {
    if (claim.reviewProgress()) {
      claim.activeAt = now;
      lastMoved = isSmall(claim.room) ? lastMoved : now;
    }
    if (claim.waiting) {
      resize(claim, claim.held());
      heldByWaiters += claim.room;
    } else if (now - claim.activeAt >= TURN) {
      claim.expected = 0;
      resize(claim, claim.held());
    }
    claim.turnIsOver = !line.isEmpty() && !isSmall(claim.room) && now - claim.turnBeganAt >= TURN;
    reserveFor(claim);
    if (mayBeShed(claim)) {
      claim.owner.probe();
    }
  }

  /**
   * The reserve is capped at half of the budget, because a call that needs more borrows instead.
   */
  private void reserveFor(Claim claim) {
    if (!claim.newcomer) {
      reserve = Math.max(reserve, Math.min(claim.peak, limit / 2));
    }
  }

  /**
   * Whether a request is small enough to skip the line, so that light calls do not wait behind
   * heavy ones.
   */
  private boolean isMinor(Claim claim, long growth) {
    return growth <= 0
        || claim.room + growth <= FREE_BYTES
        || (isSmall(growth) && used + growth <= limit);
  }

  private boolean isSmall(long bytes) {
    return bytes <= limit / 256;
  }

  /** Whether the growth fits the budget, less a margin that is kept for small requests. */
  private boolean fits(Claim claim, long growth) {
    return used + growth <= limit - limit / (claim.newcomer ? 8 : 16)
        && !takesTheReserve(claim, growth);
  }

  /**
   * A newcomer's sink may be waiting for a running call to end, as when both need a pooled
   * connection. So newcomers never take the room that running calls need to go on.
   */
  private boolean takesTheReserve(Claim claim, long growth) {
    return claim.newcomer && usedByNewcomers + growth > limit - limit / 8 - reserve;
  }

  /**
   * Whether the call's request might not fit even if all stalled calls were shed and all busy calls
   * released their room.
   */
  private boolean mustBorrow(Claim claim) {
    long beyondReach = heldByWaiters + limit / 4 + (claim.newcomer ? reserve : 0);
    return claim.lacks() > limit - limit / 8 - beyondReach;
  }

  private void serve() {
    // Move the loan into the budget once it fits. If others wait, a running call with a large loan
    // instead releases it after its turn.
    if (borrower != null
        && (line.isEmpty() || borrower.newcomer || isSmall(loan))
        && fits(borrower, loan)) {
      used += loan;
      usedByNewcomers += borrower.newcomer ? loan : 0;
      loan = 0;
      borrower = null;
    }
    for (Claim next = chooseNext(); next != null; next = chooseNext()) {
      grant(next);
    }
  }

  /** The waiting call that can go on now. If it has to borrow for that, it becomes the borrower. */
  private @Nullable Claim chooseNext() {
    Claim first = line.first();
    if (first == null || fits(first, first.lacks())) {
      return first;
    } else if (borrower == null && mustBorrow(first)) {
      borrower = first;
      return first;
    }
    Claim running = takesTheReserve(first, first.lacks()) ? line.oldestRunning() : null;
    if (running != null && fits(running, running.lacks())) {
      return running;
    } else if (borrower == null && now - lastServed >= TURN) {
      // The calls that hold memory may depend on the newest waiting call, as when a route forwards
      // to its own server.
      borrower = now - lastServed < longestWait / 2 ? line.newest() : first;
      return borrower;
    }
    return null;
  }

  private void grant(Claim claim) {
    if (claim.equals(line.first())) {
      lastServed = now;
      line.switchEnds();
    }
    resize(claim, claim.room + Math.max(0, claim.lacks()));
    claim.beginTurn(now);
    line.leave(claim).forEach(claim.owner::resume);
  }

  /**
   * Calls that hold no more than their share are not shed unless they borrow: together they fill at
   * most a quarter of the budget.
   */
  private boolean mayBeShed(Claim claim) {
    return claim.held() > share() || claim.equals(borrower);
  }

  private void shedStalled() {
    record Stalled(Claim claim, long held) {}
    List<Stalled> largestFirst =
        claims.stream()
            .filter(claim -> claim.isStalled() && mayBeShed(claim))
            .map(claim -> new Stalled(claim, claim.held()))
            .sorted(Comparator.comparingLong(each -> -each.held))
            .toList();
    for (Stalled each : largestFirst) {
      if (!line.isEmpty() && each.claim.isStalled()) {
        shed(
            each.claim,
            "the peer held %d bytes and moved none for %d ms, while others waited for memory; the option is maxMemoryBytes"
                .formatted(each.held, PATIENCE * TICK.toMillis()));
      }
    }
  }

  /**
   * Fails the newest call that has waited too long. The calls that hold memory may depend on a
   * waiting call, or may never release it, so a wait needs a time limit.
   */
  private void shedWaiting() {
    long standstill = longestWait / STANDSTILL_FACTOR;
    long allowed = now - lastMoved >= standstill ? standstill : longestWait;
    Claim newest =
        now - lastServed >= allowed && now - lastShed >= TICKS_BETWEEN_SHEDS
            ? line.newestWaitingSince(now - allowed / 2)
            : null;
    if (newest != null) {
      lastShed = now;
      shed(
          newest,
          "no memory came free for %d ms; the options are maxMemoryBytes and maxMemoryWait"
              .formatted((now - lastServed) * TICK.toMillis()));
    }
  }

  /**
   * Fails a call with {@code OVERLOADED}. Its pending retries run too, so that it delivers what it
   * has received before it fails.
   */
  private void shed(Claim claim, String why) {
    claim.owner.shed(new TransportException(TransportException.Kind.OVERLOADED, why));
    line.leave(claim).forEach(claim.owner::resume);
    claim.close();
    close(claim); // another thread may be closing it, and waiting for our lock
  }

  /**
   * Sets a call's room. For the borrower, the change applies to the loan first, and only the rest
   * to {@link #used}.
   */
  private void resize(Claim claim, long room) {
    long change = (claim.isClosed() ? 0 : room) - claim.room;
    claim.room += change;
    claim.peak = Math.max(claim.peak, claim.room);
    if (claim.equals(borrower)) {
      long lent = Math.max(-loan, change);
      loan += lent;
      change -= lent;
      borrower = loan == 0 ? null : borrower;
    }
    used += change;
    usedByNewcomers += claim.newcomer ? change : 0;
    if (!hasPlenty()) {
      keepTicking();
    }
  }

  private void keepTicking() {
    if (!ticking) {
      ticking = true;
      startTicking.run();
    }
  }
}
