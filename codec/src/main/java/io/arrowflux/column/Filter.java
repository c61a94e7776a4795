package io.arrowflux.column;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Works out once which rows a filter keeps, for {@link Take} to copy from every column. */
final class Filter {
  private Filter() {}

  /** It has no branch on the verdict, which no processor could predict. */
  static int[] rows(int rowCount, IntPredicate keep) {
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
  static int[] rows(Column mask) {
    return rows(mask.length, row -> !mask.isNull(row) && mask.getBoolean(row));
  }
}
