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
  /** Weak, or a stream that has gone quiet would keep its last dictionaries. */
  private record Seen(WeakReference<Object> lineage, long bytes) {}

  /** Those of the batch before, by their place in it. */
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

  /** What some dictionaries add to those that were last noted: all of a new one, or its growth. */
  long addedBytes(List<DictionaryLayout> columns) {
    long total = 0;
    for (int i = 0; i < columns.size(); i++) {
      Dictionary dictionary = columns.get(i).dictionary;
      total +=
          Math.max(0, dictionary.byteSize() - (isKnown(i, dictionary) ? last.get(i).bytes : 0));
    }
    return total;
  }

  /** Whether one of them takes the place of another that was noted. */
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
