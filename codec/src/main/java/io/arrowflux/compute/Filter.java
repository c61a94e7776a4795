package io.arrowflux.compute;

import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.memory.Bitmap;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;

/** Works out once which rows a filter keeps, for {@link Take} to copy from every column. */
public final class Filter {
  private Filter() {}

  /** The loop does not branch on the predicate's result, which a processor could not predict. */
  public static int[] rows(int rowCount, IntPredicate keep) {
    int[] rows = new int[Math.min(rowCount, 1 << 16)];
    int kept = 0;
    for (int row = 0; row < rowCount; ) {
      if (kept == rows.length) {
        rows = Arrays.copyOf(rows, (int) Math.min(rowCount, 2L * kept));
      }
      for (int end = row + Math.min(rowCount - row, rows.length - kept); row < end; row++) {
        rows[kept] = row;
        kept += keep.test(row) ? 1 : 0;
      }
    }
    return kept == rows.length ? rows : Arrays.copyOf(rows, kept);
  }

  /** A null counts as false, as in SQL. */
  public static int[] rows(Layout mask) {
    if (mask instanceof BoolLayout bools) {
      return rows(
          Objects.requireNonNull(Bitmap.and(bools.bits, bools.validity, bools.length)),
          bools.length);
    }
    return rows(mask.length, row -> !mask.isNull(row) && Scalars.bool(mask, row));
  }

  /** The positions of the bits that are set. */
  public static int[] rows(Bitmap keep, int rowCount) {
    int[] rows = new int[keep.countSet(rowCount)];
    for (int left = rowCount, kept = 0; left > 0; left -= Long.SIZE) {
      int first = rowCount - left;
      for (long word = keep.word(first) & Bitmap.lowBits(left); word != 0; word &= word - 1) {
        rows[kept++] = first + Long.numberOfTrailingZeros(word);
      }
    }
    return rows;
  }
}
