package io.arrowflux.aggregate;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The exact sum of decimals, or their mean. */
final class DecimalSum implements Accumulator {
  /** The estimated heap size of a BigDecimal with its BigInteger. */
  private static final int BYTES_PER_SUM = 112;

  private final DataType type;
  private final String text;
  private final Counting counting = new Counting();
  private final List<BigDecimal> sums = new ArrayList<>();

  /** Computes the mean if {@code type} is float64, and otherwise the sum. */
  DecimalSum(DataType type, String text) {
    this.type = type;
    this.text = text;
  }

  @Override
  public void add(Accumulator.Rows rows, Layout values) {
    counting.add(rows, values);
    sums.addAll(Collections.nCopies(rows.keyCount() - sums.size(), BigDecimal.ZERO));
    int most = type instanceof DataType.Decimal decimal ? decimal.precision() : Integer.MAX_VALUE;
    var numbers = (FixedLayout) values;
    for (int row = 0; row < numbers.length; row++) {
      if (numbers.isValid(row)) {
        BigDecimal value =
            numbers.type instanceof DataType.Decimal
                ? numbers.decimal(row)
                : new BigDecimal(numbers.integerText(row));
        BigDecimal sum =
            sums.get(rows.keys()[row]).add(value).setScale(value.scale(), RoundingMode.UNNECESSARY);
        if (sum.precision() > most) {
          throw ArrowException.Kind.MISMATCH.because(
              "in row %d, %s overflows %s", rows.rowNumbers().applyAsLong(row), text, type);
        }
        sums.set(rows.keys()[row], sum);
      }
    }
  }

  @Override
  public Layout results(int from, int count) {
    var results = new FixedLayout.Builder(Field.nullable("", type));
    for (int key = from; key < from + count; key++) {
      if (counting.counts[key] == 0) {
        results.appendNull();
      } else if (type instanceof DataType.Decimal) {
        results.appendDecimal(sums.get(key));
      } else {
        results.appendBits(
            Double.doubleToLongBits(
                sums.get(key)
                    .divide(BigDecimal.valueOf(counting.counts[key]), MathContext.DECIMAL128)
                    .doubleValue()));
      }
    }
    return results.build();
  }

  @Override
  public long bytes() {
    return counting.bytes() + (long) BYTES_PER_SUM * sums.size();
  }
}
