package io.arrowflux.ipc.decode;

import io.arrowflux.layout.Dictionary;
import java.util.HashMap;
import java.util.Map;

/**
 * What a dictionary costs for the dictionaries within its values. It keeps them alive when they are
 * replaced, and a delta after that has to merge old and new, which indexes every value.
 */
final class InnerCosts {
  private static final int INDEX_ENTRY_BYTES = 128;

  private record Seen(Object lineage, long bytes, int length) {}

  private final Map<Long, Seen> seen = new HashMap<>();
  private boolean merging;
  private long unchargedValues;

  /** The further cost of values that use an inner dictionary, which now takes {@code bytes}. */
  long add(long id, Dictionary inner, long bytes) {
    Seen before = seen.put(id, new Seen(inner.lineage(), bytes, inner.length()));
    long cost = bytes;
    unchargedValues += inner.length();
    if (before != null && before.lineage == inner.lineage()) {
      cost -= before.bytes;
      unchargedValues -= before.length;
    } else if (before != null) {
      merging = true;
    }
    if (merging) {
      cost += unchargedValues * INDEX_ENTRY_BYTES;
      unchargedValues = 0;
    }
    return cost;
  }
}
