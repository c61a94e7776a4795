package io.arrowflux.aggregate;

import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import java.util.Arrays;

/** The sum or the mean of floating-point numbers, added one by one as they come. */
final class RealSum implements Accumulator {
  private final boolean mean;
  private final Counting counting = new Counting();
  private double[] sums = {};

  RealSum(boolean mean) {
    this.mean = mean;
  }

  @Override
  public void add(Accumulator.Rows rows, Layout values) {
    counting.add(rows, values);
    double[] all =
        sums.length < counting.counts.length ? Arrays.copyOf(sums, counting.counts.length) : sums;
    double[] reals = ((FixedLayout) values).allReals();
    int[] keys = rows.keys();
    for (int row = 0; row < keys.length; row++) {
      all[keys[row]] += reals[row];
    }
    sums = all;
  }

  @Override
  public Layout results(int from, int count) {
    double[] results = new double[count];
    Arrays.setAll(
        results,
        i ->
            mean
                ? sums[from + i] / Math.max(1.0, (double) counting.counts[from + i])
                : sums[from + i]);
    return FixedLayout.ofDoubles(Accumulator.present(counting.counts, from, count), results);
  }

  @Override
  public long bytes() {
    return 2 * counting.bytes();
  }
}
