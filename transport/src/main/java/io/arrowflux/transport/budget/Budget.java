package io.arrowflux.transport.budget;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.arrowflux.transport.TransportException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.scheduler.Schedulers;

/**
 * The memory that one server's calls hold together. Those that find no room wait in a {@link Line},
 * and while any do, the peers that make no progress are evicted.
 *
 * <p>Half-received messages could fill it and then wait for one another for ever. So a message
 * grows only while all of it would fit, with room to spare for smaller ones. The first few in the
 * line may go further, and the very first may overdraw.
 */
public final class Budget {
  /** How long a peer may make no progress while others wait for what it holds. */
  public static final Duration PATIENCE = Duration.ofSeconds(2);

  /** How often a server under pressure looks for such peers. */
  public static final Duration ROUND = Duration.ofMillis(250);

  /** A call that holds less than this fraction may use all that large ones leave free. */
  private static final int SMALL_FRACTION = 32;

  /** A larger one leaves so many times its size free, up to half of the budget. */
  private static final int ROOM_LEFT = 2;

  /** So little of a message is granted whatever size it announces. */
  private static final long TRIFLE = 16 << 10;

  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final Set<CallAccount> accounts = ConcurrentHashMap.newKeySet();
  private final Line line = new Line();
  private final AtomicBoolean wakingIsDue = new AtomicBoolean();
  private final AtomicBoolean roundIsDue = new AtomicBoolean();
  private volatile long evictedAt;
  private volatile boolean evicting;

  public Budget(long limit) {
    this.limit = limit;
  }

  public CallAccount open(CallAccount.Owner owner) {
    var account = new CallAccount(this, owner);
    accounts.add(account);
    return account;
  }

  /** Whether anyone could take a little without a look at the line. */
  public boolean hasPlenty() {
    return used.get() < limit / 2;
  }

  /** So much for each call fills a quarter of the budget. */
  long share() {
    return limit / 4 / Math.max(1, accounts.size());
  }

  /** Whether those who wait are being served by evictions, so that no other need take turns. */
  boolean isEvicting() {
    return evicting;
  }

  /** Takes memory, or else has the account wait for it. */
  boolean take(CallAccount account, long bytes, long whole, Runnable retry) {
    if (bytes > 0 && !tryTake(account, bytes, whole)) {
      boolean newly = line.await(new Line.Wait(account, bytes, whole, retry));
      if (!tryTake(account, bytes, whole)) { // it may be at the front now, or have missed a release
        watch();
        if (newly) {
          account.owner.onWait();
        }
        return false;
      }
    }
    if (account.place != Line.Place.NONE) {
      line.granted(account, retry);
    }
    return true;
  }

  /** Takes or gives back memory, whether or not there is room. */
  void adjust(long bytes) {
    if (used.addAndGet(bytes) > limit && bytes > 0) {
      watch();
    } else if (bytes < 0 && line.first() != null) {
      wakeSoon();
    }
  }

  /** The account is between messages, so it gives up its place unless it has overdrawn. */
  void rest(CallAccount account) {
    if (account.place != Line.Place.NONE && line.leaveIfDone(account, used.get() > limit)) {
      wakeSoon();
    }
  }

  void close(CallAccount account, long held) {
    accounts.remove(account);
    line.remove(account);
    used.addAndGet(-held);
    if (line.first() != null) {
      wakeSoon();
    }
  }

  private boolean tryTake(CallAccount account, long bytes, long whole) {
    while (true) {
      long before = used.get();
      if (!fits(account, bytes, whole, before)) {
        return false;
      }
      if (used.compareAndSet(before, before + bytes)) {
        return true;
      }
    }
  }

  private boolean fits(CallAccount account, long bytes, long whole, long taken) {
    Line.Place place = account.place;
    boolean front = place == Line.Place.FRONT;
    // At the front, what could never fit goes on in steps, which shows whether its peer does.
    long wanted = bytes <= TRIFLE || (front && whole > limit / 2) ? bytes : whole;
    long size = account.held() + wanted;
    long leftFree =
        size <= limit / SMALL_FRACTION ? 0 : Math.min(ROOM_LEFT * size, limit / (front ? 4 : 2));
    return place == Line.Place.FIRST || taken - overdraft() + wanted <= limit - leftFree;
  }

  /** What the first in the line holds does not count against the others. */
  private long overdraft() {
    CallAccount first = line.first();
    return first == null ? 0 : first.held();
  }

  /** One task serves many releases, and leaves a busy stream the time to take its own again. */
  private void wakeSoon() {
    if (!wakingIsDue.get() && wakingIsDue.compareAndSet(false, true)) {
      var unused = Schedulers.parallel().schedule(this::wake);
    }
  }

  private void wake() {
    wakingIsDue.set(false);
    CallAccount first = line.first();
    if (first != null && first.isResting()) {
      rest(first);
    }
    long promised = 0;
    for (Line.Wait wait : line.inServingOrder()) {
      if (fits(wait.account(), wait.bytes(), wait.whole(), used.get() + promised)) {
        promised += wait.account().place == Line.Place.FIRST ? 0 : wait.bytes();
        line.granted(wait.account(), wait.retry());
        wait.account().owner.resume(wait.retry());
      }
    }
  }

  private void watch() {
    if (!roundIsDue.get() && roundIsDue.compareAndSet(false, true)) {
      var unused = Schedulers.parallel().schedule(this::round, ROUND.toNanos(), NANOSECONDS);
    }
  }

  private void round() {
    roundIsDue.set(false);
    long now = System.nanoTime();
    accounts.forEach(account -> account.dropStale(now));
    wake();
    long lacking =
        Math.max(0, used.get() - overdraft() - limit)
            + line.inServingOrder().stream().mapToLong(Line.Wait::bytes).sum();
    if (now - evictedAt > 2 * PATIENCE.toNanos()) {
      evicting = false;
    }
    if (lacking > 0) {
      evict(lacking, now);
    }
    if (lacking > 0 || evicting) {
      watch();
    }
  }

  /** Those that hold so little that all of them fill no quarter of the budget are spared. */
  private void evict(long lacking, long now) {
    record Laggard(CallAccount account, long bytes, long nanos) {}
    long harmless = share();
    List<Laggard> worstFirst =
        accounts.stream()
            .map(account -> new Laggard(account, account.held(), account.lagNanos(now)))
            .filter(each -> each.nanos >= PATIENCE.toNanos())
            .filter(each -> each.bytes > harmless || each.account.place.isAhead())
            .sorted(Comparator.comparingDouble(each -> -(double) each.bytes * each.nanos))
            .toList();
    long freed = 0;
    for (int i = 0; i < worstFirst.size() && freed < lacking; i++) {
      Laggard laggard = worstFirst.get(i);
      freed += laggard.bytes;
      evictedAt = now;
      evicting = true;
      laggard.account.close();
      laggard.account.owner.onEviction(
          new TransportException(
              TransportException.Kind.OVERLOADED,
              "the peer held %d bytes and made no progress for %d ms, while others waited for memory; the option is maxMemoryBytes"
                  .formatted(laggard.bytes, NANOSECONDS.toMillis(laggard.nanos))));
    }
  }
}
