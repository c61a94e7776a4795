package io.arrowflux.transport.budget;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The calls that were refused memory, the oldest first. Each keeps its place until its message is
 * through, since that takes several steps.
 */
final class Line {
  private static final int PLACES_AHEAD = 4;

  /** Where a call stands. */
  enum Place {
    NONE,
    BEHIND,
    FRONT,
    FIRST;

    boolean isAhead() {
      return this == FRONT || this == FIRST;
    }
  }

  record Wait(CallAccount account, long bytes, long whole, Runnable retry) {}

  /** A call can wait in each direction. */
  private record Entry(long heldBefore, Map<Runnable, Wait> waits) {}

  private final Map<CallAccount, Entry> entries = new LinkedHashMap<>();
  private volatile @Nullable CallAccount first;

  @Nullable CallAccount first() {
    return first;
  }

  /** Returns whether the account was not waiting before. */
  synchronized boolean await(Wait wait) {
    CallAccount account = wait.account;
    if (account.isClosed()) {
      return false;
    }
    Entry entry = entries.get(account);
    if (entry == null) {
      entry = new Entry(account.held(), new HashMap<>(2));
      entries.put(account, entry);
      account.place = Place.BEHIND;
      renumber();
    }
    return entry.waits.put(wait.retry, wait) == null;
  }

  synchronized void granted(CallAccount account, Runnable retry) {
    Entry entry = entries.get(account);
    if (entry != null) {
      entry.waits.remove(retry);
    }
  }

  /** The first stays for as long as it keeps the budget overdrawn, so that no second one can. */
  synchronized boolean leaveIfDone(CallAccount account, boolean overdrawn) {
    Entry entry = entries.get(account);
    boolean done =
        entry != null
            && entry.waits.isEmpty()
            && !(overdrawn && account.place == Place.FIRST && account.held() > entry.heldBefore);
    if (done) {
      remove(account);
    }
    return done;
  }

  synchronized void remove(CallAccount account) {
    if (entries.remove(account) != null) {
      account.place = Place.NONE;
      renumber();
    }
  }

  /** The front, and then the newest first: a newcomer need not outwait a crowd that came before. */
  synchronized List<Wait> inServingOrder() {
    List<Wait> ahead = new ArrayList<>();
    List<Wait> behind = new ArrayList<>();
    entries.forEach(
        (account, entry) ->
            (account.place.isAhead() ? ahead : behind).addAll(entry.waits.values()));
    Collections.reverse(behind);
    ahead.addAll(behind);
    return ahead;
  }

  private void renumber() {
    Iterator<CallAccount> oldest = entries.keySet().iterator();
    CallAccount head = oldest.hasNext() ? oldest.next() : null;
    first = head;
    if (head != null) {
      head.place = Place.FIRST;
    }
    for (int i = 1; i < PLACES_AHEAD && oldest.hasNext(); i++) {
      oldest.next().place = Place.FRONT;
    }
  }
}
