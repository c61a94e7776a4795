package io.arrowflux.parquet;

import io.arrowflux.compute.RowOrder;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import java.util.function.IntBinaryOperator;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value of a column chunk, which readers use to skip row groups. */
final class Bounds {
  private static final int LONGEST_VALUE = 1024;

  private Bounds() {}

  /**
   * A chunk with a NaN gets no bounds, because readers disagree on NaN and would skip rows that
   * match.
   *
   * @param values with no nulls
   * @param stored the same, as Parquet stores them
   */
  static Statistics of(Layout values, Layout stored, long nulls) {
    var statistics = new Statistics().setNull_count(nulls);
    int[] rows = values.length == 0 ? null : extremes(values, stored);
    if (rows == null) {
      return statistics;
    }
    byte[] least = bytesOf(stored, rows[0]);
    byte[] greatest = bytesOf(stored, rows[1]);
    if (values.type
        instanceof
        DataType.FloatingPoint) { // Parquet wants -0.0 as a least zero, and +0.0 as a greatest
      least[least.length - 1] |= (byte) (((FixedLayout) values).real(rows[0]) == 0 ? 0x80 : 0);
      greatest[greatest.length - 1] &=
          (byte) (((FixedLayout) values).real(rows[1]) == 0 ? 0x7f : 0xff);
    }
    return Math.max(least.length, greatest.length) > LONGEST_VALUE
        ? statistics
        : statistics
            .setMin_value(least)
            .setMax_value(greatest)
            .setIs_min_value_exact(true)
            .setIs_max_value_exact(true);
  }

  /** The rows of the least and the greatest value; null if there is a NaN. */
  private static int @Nullable [] extremes(Layout values, Layout stored) {
    int least = 0;
    int greatest = 0;
    if (values.type instanceof DataType.FloatingPoint) {
      double[] reals = ((FixedLayout) values).allReals();
      for (int row = 0; row < reals.length; row++) {
        if (Double.isNaN(reals[row])) {
          return null;
        }
        least = reals[row] < reals[least] ? row : least;
        greatest = reals[row] > reals[greatest] ? row : greatest;
      }
    } else if (FixedLayout.holdsIntegers(stored.type) && !stored.type.equals(DataType.UINT64)) {
      long[] longs = ((FixedLayout) stored).allBits();
      long low = longs[0];
      long high = low;
      for (int row = 0; row < longs.length; row++) {
        if (longs[row] < low) {
          low = longs[row];
          least = row;
        } else if (longs[row] > high) {
          high = longs[row];
          greatest = row;
        }
      }
    } else {
      IntBinaryOperator order = RowOrder.of(values, false, false);
      for (int row = 1; row < values.length; row++) {
        least = order.applyAsInt(row, least) < 0 ? row : least;
        greatest = order.applyAsInt(row, greatest) > 0 ? row : greatest;
      }
    }
    return new int[] {least, greatest};
  }

  private static byte[] bytesOf(Layout stored, int row) {
    if (stored instanceof BoolLayout bools) {
      return new byte[] {(byte) (bools.bits.get(row) ? 1 : 0)};
    }
    return (stored instanceof FixedLayout fixed ? fixed.slot(row) : stored.bytesOf(row)).toArray();
  }
}
