package io.arrowflux.aggregate;

import io.arrowflux.expression.Comparison;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.Objects;

/**
 * Keeps one value for each key, of a type of at most 8 bytes: that of the row with the greatest
 * rank.
 */
final class NarrowPick implements Accumulator {
  private final Summary pick;
  private final DataType type;
  private long[] ranks = {};
  private long[] kept = {};
  private long[] seen = {};

  NarrowPick(Summary pick, DataType type) {
    this.pick = pick;
    this.type = type;
  }

  static boolean takes(DataType type) {
    return FixedLayout.holdsIntegers(type) || type instanceof DataType.FloatingPoint;
  }

  @Override
  public void add(Accumulator.Rows rows, Layout values) {
    ranks = Accumulator.grown(ranks, rows.keyCount());
    kept = Accumulator.grown(kept, rows.keyCount());
    int known = seen.length;
    seen = Accumulator.grown(seen, rows.keyCount());
    Arrays.fill(ranks, known, ranks.length, Long.MIN_VALUE);
    var column = (FixedLayout) values;
    long[] order = orderOf(column, rows);
    long flip = pick == Summary.MIN || pick == Summary.FIRST ? -1 : 0;
    boolean laterWinsTies = pick == Summary.LAST;
    long[] best = ranks;
    int[] keys = rows.keys();
    for (int row = 0; row < keys.length; row++) {
      int key = keys[row];
      long rank = order[row] ^ flip;
      if (rank >= best[key]
          && column.isValid(row)
          && (rank > best[key] || laterWinsTies || seen[key] == 0)) {
        best[key] = rank;
        kept[key] = column.bits(row);
        seen[key] = 1;
      }
    }
  }

  @Override
  public Layout results(int from, int count) {
    return FixedLayout.of(
        type, Accumulator.present(seen, from, count), Arrays.copyOfRange(kept, from, from + count));
  }

  @Override
  public long bytes() {
    return 3L * Long.BYTES * ranks.length;
  }

  private long[] orderOf(FixedLayout column, Accumulator.Rows rows) {
    if (pick == Summary.FIRST || pick == Summary.LAST) {
      return Objects.requireNonNullElseGet(rows.times(), () -> new long[column.length]);
    }
    long[] order = column.allBits();
    if (type instanceof DataType.FloatingPoint) {
      boolean wide = column.width == Double.BYTES;
      for (int row = 0; row < order.length; row++) {
        order[row] =
            Comparison.rank(wide ? Double.longBitsToDouble(order[row]) : column.narrowReal(row));
      }
    } else if (type.equals(DataType.UINT64)) {
      Arrays.setAll(order, row -> order[row] ^ Long.MIN_VALUE);
    }
    return order;
  }
}
