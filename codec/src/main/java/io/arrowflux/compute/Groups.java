package io.arrowflux.compute;

import java.util.Arrays;

/**
 * The distinct keys of some rows, numbered from 0 in the order in which they first appear.
 *
 * @param ids for each row, the number of its key
 * @param firstRows for each key, the first row that has it
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and nobody writes to them
public record Groups(int[] ids, int[] firstRows) {
  public int count() {
    return firstRows.length;
  }

  /** For each row, the value of its key. */
  public long[] spread(long[] byGroup) {
    long[] byRow = new long[ids.length];
    for (int row = 0; row < byRow.length; row++) {
      byRow[row] = byGroup[ids[row]];
    }
    return byRow;
  }

  /** For each key, its rows in order. */
  public int[][] rows() {
    int[] sizes = new int[count()];
    for (int id : ids) {
      sizes[id]++;
    }
    int[][] rows = new int[sizes.length][];
    Arrays.setAll(rows, id -> new int[sizes[id]]);
    Arrays.fill(sizes, 0);
    for (int row = 0; row < ids.length; row++) {
      int id = ids[row];
      rows[id][sizes[id]++] = row;
    }
    return rows;
  }

  /**
   * Merges groups. {@code ofGroups} has one row for each of these groups, and gives the merged
   * group that it joins.
   */
  Groups merged(Groups ofGroups) {
    if (ofGroups.count() == count()) {
      return this;
    }
    int[] mergedIds = new int[ids.length];
    Arrays.setAll(mergedIds, row -> ofGroups.ids[ids[row]]);
    int[] mergedFirstRows = new int[ofGroups.count()];
    Arrays.setAll(mergedFirstRows, id -> firstRows[ofGroups.firstRows[id]]);
    return new Groups(mergedIds, mergedFirstRows);
  }
}
