package io.arrowflux.aggregate;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Cast;
import io.arrowflux.compute.Group;
import io.arrowflux.compute.Groups;
import io.arrowflux.compute.KeyBytes;
import io.arrowflux.compute.Take;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a stream or a window has had, in the order in which they came, and their
 * aggregates.
 */
final class KeyedState {
  /** The estimated heap size of a hash map's entry, a String and an Integer. */
  private static final int BYTES_PER_KEY = 104;

  private static final int BYTES_PER_COLUMN = 256;
  private static final int ROWS_PER_BATCH = 1 << 16;

  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<LayoutBuilder> keys;
  private final List<Accumulator> accumulators;
  private long keyBytes;
  private int taken;

  KeyedState(Plan plan) {
    keys = plan.keyFields.stream().map(field -> LayoutBuilder.of(field.type())).toList();
    accumulators = plan.newAccumulators();
  }

  /**
   * Takes the keys and then the aggregates' inputs of so many rows. With no key columns, there is
   * one key even for no rows.
   */
  void add(
      List<Layout> inputs, int rowCount, IntToLongFunction rowNumbers, long @Nullable [] times) {
    add(inputs, groupsOf(inputs), rowCount, rowNumbers, times);
  }

  /** Null if there are no keys. It touches no state, so it may run beside {@link #add}. */
  @Nullable Groups groupsOf(List<Layout> inputs) {
    return keys.isEmpty() ? null : Group.byValue(inputs.subList(0, keys.size()));
  }

  void add(
      List<Layout> inputs,
      @Nullable Groups groups,
      int rowCount,
      IntToLongFunction rowNumbers,
      long @Nullable [] times) {
    int[] ids = new int[rowCount];
    if (groups == null) {
      numbers.put("", 0);
    } else {
      int[] known = numbersOf(inputs.subList(0, keys.size()), groups.firstRows());
      int[] local = groups.ids();
      for (int row = 0; row < rowCount; row++) {
        ids[row] = known[local[row]];
      }
    }
    var rows = new Accumulator.Rows(ids, numbers.size(), rowNumbers, times);
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators.get(i).add(rows, inputs.get(keys.size() + i));
    }
  }

  int keyCount() {
    return numbers.size();
  }

  long bytes() {
    long bytes = keyBytes + (long) BYTES_PER_COLUMN * (1 + keys.size() + accumulators.size());
    for (Accumulator each : accumulators) {
      bytes += each.bytes();
    }
    return bytes;
  }

  boolean hasResults() {
    return taken < numbers.size();
  }

  /**
   * The next batch of results. Each value in {@code leading} becomes a constant column before the
   * keys.
   */
  RecordBatch takeResults(Schema schema, long... leading) {
    int count = Math.min(ROWS_PER_BATCH, numbers.size() - taken);
    List<Layout> columns = new ArrayList<>();
    for (long value : leading) {
      long[] repeated = new long[count];
      Arrays.fill(repeated, value);
      columns.add(FixedLayout.of(schema.field(columns.size()).type(), null, repeated));
    }
    keys.forEach(key -> columns.add(key.build(Finish.SNAPSHOT).slice(taken, count)));
    accumulators.forEach(each -> columns.add(each.results(taken, count)));
    taken += count;
    return Layouts.batch(schema, count, Metadata.EMPTY, columns);
  }

  private int[] numbersOf(List<Layout> columns, int[] rows) {
    int[] found = new int[rows.length];
    IntStream.Builder fresh = IntStream.builder();
    for (int i = 0; i < rows.length; i++) {
      String key = KeyBytes.text(columns, rows[i]);
      Integer number = numbers.get(key);
      if (number == null) {
        number = numbers.size();
        numbers.put(key, number);
        keyBytes += BYTES_PER_KEY + 2L * key.length();
        fresh.add(rows[i]);
      }
      found[i] = number;
    }
    int[] added = fresh.build().toArray();
    for (int i = 0; added.length > 0 && i < keys.size(); i++) {
      keys.get(i)
          .copy(
              Cast.to(keys.get(i).field.type(), Take.rows(columns.get(i), added)), 0, added.length);
    }
    return found;
  }
}
