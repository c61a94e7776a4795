package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One dictionary that serves several columns. While each dictionary that it meets only extends the
 * last, it shares the longest and leaves indices alone. At the first that differs it starts a copy,
 * to which it adds the values in use.
 */
public final class MergedDictionary {
  // Each key copies its value, so the keys of overlapping views can be far larger than the values.
  // Above this size, the keys are limited to a multiple of the values' size.
  private static final long FREE_KEY_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final int KEY_BYTES_PER_VALUE_BYTE = 64;

  private final DataType.Dictionary type;
  private Dictionary adopted;
  private @Nullable Dictionary knownPrefix;

  private @Nullable LayoutBuilder merged;
  private final Map<String, Integer> indexByKey = new HashMap<>();
  private final Deque<String> latestKeys = new ArrayDeque<>();
  private final Object mergedLineage = new Object();
  private long keyBytes;
  private long keyBytesAtNextCheck = FREE_KEY_BYTES;

  private @Nullable Dictionary source;
  private Map<Integer, Integer> indexBySourceIndex = new HashMap<>();

  public MergedDictionary(DataType.Dictionary type) {
    this.type = type;
    adopted = new Dictionary(Layout.empty(type.values()));
  }

  /** Takes in a dictionary, and returns the indices into the merged one. They stay valid. */
  public Layout add(DictionaryLayout column) {
    return merged == null && adopt(column.dictionary) ? column.indices : addValuesInUse(column);
  }

  /** Adds only the values that the column uses. For unordered dictionaries. */
  private Layout addValuesInUse(DictionaryLayout column) {
    readFrom(column.dictionary);
    Layout indices = column.indices;
    var renumbered = new FixedLayout.Builder(Field.nullable("", type.indices()));
    for (int row = 0; row < indices.length; row++) {
      if (indices.isNull(row)) {
        renumbered.appendNull();
      } else {
        renumbered.appendBits(
            indexBySourceIndex.computeIfAbsent(
                column.targetRow(row), index -> indexOf(column.dictionary.values(), index)));
      }
    }
    return renumbered.build();
  }

  /** The index of a value, which is added if it is new. */
  int indexOf(Layout values, int row) {
    LayoutBuilder entries = merged();
    String key = values.key(row);
    Integer known = indexByKey.get(key);
    if (known != null) {
      return known;
    }
    int index = entries.length();
    int indexBits = type.indices().bitWidth() - (type.indices().signed() ? 1 : 0);
    if (indexBits < Integer.SIZE && index >>> indexBits != 0) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "the dictionary outgrew the %d values that its %s indices can number; use a wider index type",
          1L << indexBits, type.indices());
    }
    entries.appendRows(values, row, 1);
    remember(key, index, entries);
    return index;
  }

  int length() {
    return merged == null ? adopted.length() : merged.length();
  }

  /** Forgets the values from a length on, which no built column uses. */
  void truncate(int length) {
    if (merged == null) {
      adopted = new Dictionary(adopted.values().slice(0, length), adopted.lineage());
      knownPrefix = null;
      return;
    }
    while (!latestKeys.isEmpty() && indexByKey.getOrDefault(latestKeys.element(), 0) >= length) {
      indexByKey.remove(latestKeys.pop());
    }
    merged.truncate(length);
    source = null;
  }

  public Dictionary build(Finish finish) {
    if (merged == null) {
      return adopted;
    }
    return new Dictionary(merged.build(finish), mergedLineage);
  }

  private boolean adopt(Dictionary incoming) {
    if (incoming.startsWith(adopted)) {
      adopted = incoming;
      return true;
    }
    if ((knownPrefix != null && knownPrefix.startsWith(incoming)) || adopted.startsWith(incoming)) {
      knownPrefix = incoming;
      return true;
    }
    return false;
  }

  private void readFrom(Dictionary incoming) {
    int seen = 0;
    if (source != null && source.sharesLineageWith(incoming)) {
      seen = source.length();
    } else {
      indexBySourceIndex = new HashMap<>();
    }
    if (seen <= incoming.length()) {
      source = incoming;
    }
    if (type.ordered()) {
      addInOrder(incoming, Math.max(0, seen - 1));
    }
  }

  /** The order of an ordered dictionary is data, which a merge must not change. */
  private void addInOrder(Dictionary incoming, int from) {
    int previous = -1;
    for (int row = from; row < incoming.length(); row = incoming.values().repeatsUntil(row)) {
      int index = indexOf(incoming.values(), row);
      if (index < previous) {
        throw ArrowException.Kind.MISMATCH.because(
            "two ordered dictionaries cannot be merged without changing the order of one");
      }
      previous = index;
    }
  }

  private LayoutBuilder merged() {
    if (merged == null) {
      Layout values = adopted.values();
      merged = LayoutBuilder.of(type.values()).appendRows(values, 0, values.length);
      for (int row = 0; row < values.length; row = values.repeatsUntil(row)) {
        remember(values.key(row), row, merged);
      }
    }
    return merged;
  }

  private void remember(String key, int index, LayoutBuilder entries) {
    if (indexByKey.putIfAbsent(key, index) == null) {
      latestKeys.push(key);
    }
    keyBytes += key.length();
    if (keyBytes > keyBytesAtNextCheck) {
      long valueBytes = entries.build(Finish.SNAPSHOT).ownBytes();
      if (keyBytes > KEY_BYTES_PER_VALUE_BYTE * valueBytes) {
        throw ArrowException.Kind.LIMIT_EXCEEDED.because(
            "dictionaries cannot be merged, since %d bytes of values overlap to more than %d",
            valueBytes, keyBytes);
      }
      keyBytesAtNextCheck = 2 * keyBytes;
    }
  }
}
