package io.arrowflux.pipeline;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Measures batches that follow one another, counting a dictionary that they share only once. */
final class DictionaryTally {
  /** The reference is weak. Otherwise an idle stream would keep its last dictionaries alive. */
  private record Seen(WeakReference<Object> lineage, long bytes) {}

  /** The dictionaries of the previous batch, in the order in which they occur in it. */
  private List<Seen> last = List.of();

  static List<DictionaryLayout> dictionariesOf(RecordBatch batch) {
    List<DictionaryLayout> found = new ArrayList<>(0);
    Layouts.of(batch).forEach(layout -> Dictionary.collect(layout, found));
    return found;
  }

  static long ownBytes(RecordBatch batch) {
    long total = 0;
    for (int i = 0; i < batch.schema().fields().size(); i++) {
      total += Layouts.of(batch, i).ownBytes();
    }
    return total;
  }

  /**
   * The bytes that these dictionaries add to those last noted: the full size of a new dictionary,
   * or the growth of a known one.
   */
  long addedBytes(List<DictionaryLayout> columns) {
    long total = 0;
    for (int i = 0; i < columns.size(); i++) {
      Dictionary dictionary = columns.get(i).dictionary;
      total +=
          Math.max(0, dictionary.byteSize() - (isKnown(i, dictionary) ? last.get(i).bytes : 0));
    }
    return total;
  }

  /** Whether any of these dictionaries replaces one that was noted earlier. */
  boolean replacesAny(List<DictionaryLayout> columns) {
    return IntStream.range(0, Math.min(columns.size(), last.size()))
        .anyMatch(i -> !isKnown(i, columns.get(i).dictionary));
  }

  void note(List<DictionaryLayout> columns) {
    last =
        columns.isEmpty()
            ? List.of()
            : columns.stream()
                .map(
                    column ->
                        new Seen(
                            new WeakReference<>(column.dictionary.lineage()),
                            column.dictionary.byteSize()))
                .toList();
  }

  private boolean isKnown(int place, Dictionary dictionary) {
    return place < last.size() && last.get(place).lineage.refersTo(dictionary.lineage());
  }
}
