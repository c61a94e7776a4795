package io.arrowflux.aggregate;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Group;
import io.arrowflux.compute.Groups;
import io.arrowflux.compute.KeyBytes;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.Layout;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table in memory, with the rows of each of its keys. A key with a null in it matches nothing.
 */
public final class TableIndex {
  private static final int[] NO_ROWS = {};

  /** The table's columns other than its keys. */
  final RecordBatch values;

  /** What a copy of each of their rows takes. */
  final long[] rowBytes;

  final int mostMatches;

  private final Map<String, int[]> rowsByKey = new HashMap<>();

  /**
   * @throws ArrowException if a key is repeated, and may not be
   */
  public TableIndex(RecordBatch given, List<String> keyNames, boolean repeats) {
    RecordBatch table = Layouts.keepable(given);
    String[] names = keyNames.toArray(String[]::new);
    values = table.drop(names);
    List<Layout> keys = Layouts.of(table.select(names));
    for (int[] rows : Group.byValue(keys).rows()) {
      if (keys.stream().anyMatch(key -> key.isNull(rows[0]))) {
        continue;
      } else if (rows.length > 1 && !repeats) {
        throw ArrowException.Kind.MISMATCH.because(
            "rows %d and %d of the table have the same key %s; to get a row for each, use withRepeatedKeys",
            rows[0],
            rows[1],
            Stream.of(names).map(name -> table.column(name).get(rows[0])).toList());
      }
      rowsByKey.put(KeyBytes.text(keys, rows[0]), rows);
    }
    rowBytes = bytesByRow(values);
    mostMatches = rowsByKey.values().stream().mapToInt(rows -> rows.length).max().orElse(0);
  }

  static long[] bytesByRow(RecordBatch batch) {
    long[] sizes = new long[batch.rowCount()];
    for (Layout column : Layouts.of(batch)) {
      boolean isBytes =
          column.type instanceof DataType.Utf8 || column.type instanceof DataType.Binary;
      boolean isNested = !column.children().isEmpty();
      long average = column.ownBytes() / Math.max(1, sizes.length);
      for (int row = 0; row < sizes.length; row++) {
        sizes[row] +=
            isBytes
                ? Long.BYTES + (long) (column.isNull(row) ? 0 : column.bytesOf(row).length())
                : isNested ? column.slice(row, 1).ownBytes() : average;
      }
    }
    return sizes;
  }

  /** For each row of some key columns, the table's rows that it matches. */
  int[][] matches(List<Layout> keys) {
    Groups groups = Group.byValue(keys);
    int[][] byGroup = new int[groups.count()][];
    Arrays.setAll(
        byGroup,
        id -> rowsByKey.getOrDefault(KeyBytes.text(keys, groups.firstRows()[id]), NO_ROWS));
    int[][] byRow = new int[groups.ids().length][];
    Arrays.setAll(byRow, row -> byGroup[groups.ids()[row]]);
    return byRow;
  }
}
