package io.arrowflux.column;

import io.arrowflux.column.internal.Dictionary;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Cuts a dictionary down to the values that a column uses, in their order. */
final class Trim {
  // A dictionary this large, and this many times its column, costs more than the rows do.
  private static final int LARGE = 1024;
  private static final int TIMES_THE_ROWS = 8;

  private Trim() {}

  static boolean isWorthwhile(DictionaryColumn column) {
    return column.dictionary.length() > Math.max(LARGE, (long) TIMES_THE_ROWS * column.length);
  }

  /** Takes no time for the values that it leaves out. */
  static DictionaryColumn dictionary(DictionaryColumn column) {
    int[] used =
        IntStream.range(0, column.length)
            .filter(column::isValid)
            .map(column::targetRow)
            .sorted()
            .distinct()
            .toArray();
    ColumnBuilder indices = ColumnBuilder.of(column.indices.type).reserve(column.length);
    for (int row = 0; row < column.length; row++) {
      if (column.isValid(row)) {
        indices.appendLong(Arrays.binarySearch(used, column.targetRow(row)));
      } else {
        indices.appendNull();
      }
    }
    return new DictionaryColumn(
        column.type, indices.build(), new Dictionary(Take.rows(column.dictionary(), used)));
  }
}
