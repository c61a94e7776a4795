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

  /** For how many ticks a peer may stall while other calls wait. */
  public static final int PATIENCE = 20;

  /** For how many ticks a call keeps room that it does not use, or that others wait for. */
  static final int TURN = 10;

  /** So much is always granted, so that a call can begin and be told why it must end. */
  static final long FREE_BYTES = 4 << 10;

  /** After a waiting call is shed, those that depended on it get this long to end too. */
  private static final int TICKS_BETWEEN_SHEDS = 5;

  /** When no call moves at all, a wait ends so many times sooner. */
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

  /** The part of {@link #used} for calls that have yet to finish a batch. */
  private long usedByNewcomers;

  /** The largest room of any call that has finished a batch. Newcomers must leave so much. */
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

  /** So much for each call fills a quarter of the budget. */
  long share() {
    return limit / 4 / Math.max(1, calls);
  }

  /** Finds room for more bytes, or has the call wait for it if there is a retry. */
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

  /** Makes room for memory that is already there. */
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

  /** Refusing whoever asks last would let a hoarder shut out all others, so the hoarder goes. */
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

  /** A call that needs more than half of the budget borrows. */
  private void reserveFor(Claim claim) {
    if (!claim.newcomer) {
      reserve = Math.max(reserve, Math.min(claim.peak, limit / 2));
    }
  }

  /** Small steps pass the line, so that light calls are not held up by heavy ones. */
  private boolean isMinor(Claim claim, long growth) {
    return growth <= 0
        || claim.room + growth <= FREE_BYTES
        || (isSmall(growth) && used + growth <= limit);
  }

  private boolean isSmall(long bytes) {
    return bytes <= limit / 256;
  }

  /** The last part of the budget is for small steps. */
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

  /** Whether it might not fit even if all stalled calls were shed, and all busy ones gave way. */
  private boolean mustBorrow(Claim claim) {
    long beyondReach = heldByWaiters + limit / 4 + (claim.newcomer ? reserve : 0);
    return claim.lacks() > limit - limit / 8 - beyondReach;
  }

  private void serve() {
    // A loan that fits is no longer one. A running call returns a large one after its turn instead.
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
      // The holders may be waiting for the newest, as when a route forwards to its own server.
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

  /** Calls that hold less than their share are spared: together they fill at most a quarter. */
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
   * The holders may be waiting for a call in the line, or never let go. Either way a wait must end.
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

  /** Its retries run too, so that it delivers what it has received before it fails. */
  private void shed(Claim claim, String why) {
    claim.owner.shed(new TransportException(TransportException.Kind.OVERLOADED, why));
    line.leave(claim).forEach(claim.owner::resume);
    claim.close();
    close(claim); // another thread may be closing it, and waiting for our lock
  }

  /** The borrower's room grows and shrinks at the cost of the loan first. */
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
