package io.arrowflux.transport.budget;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The queue of calls that wait for memory. It alternates between the most recently opened call, so
 * that a new call need not wait behind all others, and the call that has waited longest, so that
 * none starves.
 */
final class Line {
  private final Set<Claim> oldestWaitFirst = new LinkedHashSet<>();
  private final NavigableSet<Claim> byAge =
      new TreeSet<>(Comparator.comparingLong(claim -> claim.number));
  private boolean youngestIsNext = true;

  boolean isEmpty() {
    return byAge.isEmpty();
  }

  List<Claim> all() {
    return List.copyOf(oldestWaitFirst);
  }

  @Nullable Claim first() {
    return isEmpty() ? null : youngestIsNext ? byAge.last() : oldestWaitFirst.iterator().next();
  }

  void switchEnds() {
    youngestIsNext = !youngestIsNext;
  }

  @Nullable Claim oldestRunning() {
    return oldestWaitFirst.stream().filter(claim -> !claim.newcomer).findFirst().orElse(null);
  }

  @Nullable Claim newest() {
    return newestWaitingSince(Long.MAX_VALUE);
  }

  @Nullable Claim newestWaitingSince(long tick) {
    return oldestWaitFirst.stream()
        .takeWhile(claim -> claim.waitingSince <= tick)
        .reduce((older, newer) -> newer)
        .orElse(null);
  }

  void add(Claim claim, Runnable retry, long bytes, long now) {
    claim.asks.put(retry, bytes);
    if (oldestWaitFirst.add(claim)) {
      byAge.add(claim);
      claim.waiting = true;
      claim.waitingSince = now;
    }
  }

  /** Drops one of a call's requests, and returns whether it had that one. */
  boolean remove(Claim claim, Runnable retry) {
    boolean had = claim.asks.remove(retry) != null;
    if (had && claim.asks.isEmpty()) {
      leave(claim);
    }
    return had;
  }

  /** Removes the call from the queue, and returns the retries of its pending requests. */
  List<Runnable> leave(Claim claim) {
    List<Runnable> retries = List.copyOf(claim.asks.keySet());
    claim.asks.clear();
    claim.waiting = false;
    oldestWaitFirst.remove(claim);
    byAge.remove(claim);
    return retries;
  }
}
