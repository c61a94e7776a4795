package io.arrowflux.memory;

import java.util.Arrays;

/**
 * The parts of some memory that views use, in any order and maybe overlapping, and where each lies
 * once the gaps between them are closed.
 */
public final class UsedRanges {
  private final long[] starts;
  private final long[] ends;

  /** Where each range starts without the gaps. */
  private final long[] closedStarts;

  private int count;

  /** Joins the first {@code views} entries of two arrays, which it takes over. None is empty. */
  public UsedRanges(long[] starts, long[] ends, int views) {
    this.starts = starts;
    this.ends = ends;
    // Starts and ends can be sorted separately: a start that is past the preceding end still marks
    // a gap.
    Arrays.sort(starts, 0, views);
    Arrays.sort(ends, 0, views);
    for (int view = 0; view < views; view++) {
      if (count == 0 || starts[view] > ends[count - 1]) {
        starts[count++] = starts[view];
      }
      ends[count - 1] = ends[view];
    }
    closedStarts = new long[count];
    for (int range = 1; range < count; range++) {
      closedStarts[range] = closedStarts[range - 1] + size(range - 1);
    }
  }

  public int count() {
    return count;
  }

  public long start(int range) {
    return starts[range];
  }

  public int size(int range) {
    return (int) (ends[range] - starts[range]);
  }

  /** Where a used position lies without the gaps. */
  public int closed(long position) {
    int found = Arrays.binarySearch(starts, 0, count, position);
    int range = found >= 0 ? found : -found - 2;
    return (int) (closedStarts[range] + position - starts[range]);
  }
}
