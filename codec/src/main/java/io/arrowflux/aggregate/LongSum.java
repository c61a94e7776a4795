package io.arrowflux.aggregate;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.schema.DataType;
import java.util.Arrays;

/** The exact sum of integers or durations, or the mean of integers. */
final class LongSum implements Accumulator {
  private final DataType type;
  private final String text;
  private final Counting counting = new Counting();
  private long[] sums = {};

  /**
   * How often each sum has overflowed, upwards minus downwards. Only a mean tolerates an overflow.
   */
  private long[] wraps = {};

  /** Computes the mean if {@code type} is float64, and otherwise the sum. */
  LongSum(DataType type, String text) {
    this.type = type;
    this.text = text;
  }

  @Override
  public void add(Accumulator.Rows rows, Layout values) {
    counting.add(rows, values);
    long[] all = Accumulator.grown(sums, rows.keyCount());
    long[] longs = ((FixedLayout) values).allBits();
    int[] keys = rows.keys();
    for (int row = 0; row < keys.length; row++) {
      long before = all[keys[row]];
      long sum = before + longs[row];
      if (((before ^ sum) & (longs[row] ^ sum)) < 0) {
        wrapped(rows, row, Long.signum(longs[row]));
      }
      all[keys[row]] = sum;
    }
    sums = all;
  }

  @Override
  public Layout results(int from, int count) {
    Bitmap present = Accumulator.present(counting.counts, from, count);
    if (!type.equals(DataType.FLOAT64)) {
      return FixedLayout.of(type, present, Arrays.copyOfRange(sums, from, from + count));
    }
    double[] means = new double[count];
    for (int key = from; key < from + count; key++) {
      double beyond = key < wraps.length ? (double) wraps[key] * 0x1p64 : 0;
      means[key - from] =
          (beyond + (double) sums[key]) / Math.max(1.0, (double) counting.counts[key]);
    }
    return FixedLayout.ofDoubles(present, means);
  }

  @Override
  public long bytes() {
    return 2 * counting.bytes() + (long) Long.BYTES * wraps.length;
  }

  private void wrapped(Accumulator.Rows rows, int row, int direction) {
    if (!type.equals(DataType.FLOAT64)) {
      throw ArrowException.Kind.MISMATCH.because(
          "in row %d, %s overflows %s; cast the values to a decimal",
          rows.rowNumbers().applyAsLong(row), text, type);
    }
    wraps = Accumulator.grown(wraps, rows.keyCount());
    wraps[rows.keys()[row]] += direction;
  }
}
