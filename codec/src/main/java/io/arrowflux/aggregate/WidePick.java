package io.arrowflux.aggregate;

import io.arrowflux.compute.Take;
import io.arrowflux.compute.Trim;
import io.arrowflux.expression.Comparison;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.schema.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one value for each key, of any type. Each is a copy, so that its batch can be freed. */
final class WidePick implements Accumulator {
  /** The objects around a value, and its buffers' padding. */
  private static final int BYTES_PER_VALUE = 256;

  private record Kept(Layout value, long time) {}

  private final Summary pick;
  private final DataType type;
  private final List<@Nullable Kept> kept = new ArrayList<>();
  private long valueBytes;

  WidePick(Summary pick, DataType type) {
    this.pick = pick;
    this.type = type;
  }

  @Override
  public void add(Accumulator.Rows rows, Layout values) {
    kept.addAll(Collections.nCopies(rows.keyCount() - kept.size(), null));
    long[] times = Objects.requireNonNullElseGet(rows.times(), () -> new long[values.length]);
    IntBinaryOperator within =
        byValue()
            ? Comparison.order(values, values)
            : (one, other) -> Long.compare(times[one], times[other]);
    Map<Integer, Integer> best = new HashMap<>();
    for (int row = 0; row < values.length; row++) {
      if (!values.isNull(row)) {
        best.merge(
            rows.keys()[row],
            row,
            (earlier, later) -> wins(within.applyAsInt(later, earlier)) ? later : earlier);
      }
    }
    best.forEach(
        (key, row) -> {
          Kept old = kept.get(key);
          if (old == null
              || wins(
                  byValue()
                      ? Comparison.order(values, old.value).applyAsInt(row, 0)
                      : Long.compare(times[row], old.time))) {
            Layout value = Trim.all(Take.copy(values.slice(row, 1)), any -> true);
            kept.set(key, new Kept(value, times[row]));
            valueBytes += bytesOf(value) - (old == null ? 0 : bytesOf(old.value));
          }
        });
  }

  @Override
  public Layout results(int from, int count) {
    LayoutBuilder results = LayoutBuilder.of(type);
    for (Kept each : kept.subList(from, from + count)) {
      if (each == null) {
        results.appendNull();
      } else {
        results.copy(each.value, 0, 1);
      }
    }
    return results.build();
  }

  @Override
  public long bytes() {
    return valueBytes + (long) Long.BYTES * kept.size();
  }

  private boolean byValue() {
    return pick == Summary.MIN || pick == Summary.MAX;
  }

  /**
   * Whether a later row replaces the kept one, given the result of comparing the later with the
   * earlier.
   */
  private boolean wins(int order) {
    return pick == Summary.LAST ? order >= 0 : pick == Summary.MAX ? order > 0 : order < 0;
  }

  private static long bytesOf(Layout value) {
    return BYTES_PER_VALUE + value.ownBytes() + Dictionary.bytesIn(List.of(value));
  }
}
