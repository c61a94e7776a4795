package io.arrowflux.compute;

import java.util.function.IntBinaryOperator;

/** A stable sort of rows by a comparison. The JDK's would box each row. */
final class MergeSort {
  private MergeSort() {}

  /** Sorts in place. Rows that are nearly in order take about one comparison each. */
  static int[] sort(int[] rows, IntBinaryOperator order) {
    sort(rows, new int[(rows.length + 1) / 2], 0, rows.length, order);
    return rows;
  }

  private static void sort(int[] rows, int[] spare, int from, int to, IntBinaryOperator order) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(rows, spare, from, middle, order);
    sort(rows, spare, middle, to, order);
    if (order.applyAsInt(rows[middle - 1], rows[middle]) <= 0) {
      return;
    }
    System.arraycopy(rows, from, spare, 0, middle - from);
    for (int left = 0, right = middle, at = from; left < middle - from; at++) {
      rows[at] =
          right < to && order.applyAsInt(spare[left], rows[right]) > 0
              ? rows[right++]
              : spare[left++];
    }
  }
}
