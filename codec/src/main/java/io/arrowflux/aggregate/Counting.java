package io.arrowflux.aggregate;

import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import java.util.Arrays;

/** Counts the values that are not null. */
final class Counting implements Accumulator {
  long[] counts = {};

  @Override
  public void add(Accumulator.Rows rows, Layout values) {
    long[] all = Accumulator.grown(counts, rows.keyCount());
    int[] keys = rows.keys();
    for (int key : keys) {
      all[key]++;
    }
    Bitmap present = values.presence();
    if (present != null) {
      present.forEachClear(0, keys.length, row -> all[keys[row]]--);
    }
    counts = all;
  }

  @Override
  public Layout results(int from, int count) {
    return FixedLayout.of(DataType.INT64, null, Arrays.copyOfRange(counts, from, from + count));
  }

  @Override
  public long bytes() {
    return (long) Long.BYTES * counts.length;
  }
}
