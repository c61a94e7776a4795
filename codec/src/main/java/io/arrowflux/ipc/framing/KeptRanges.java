package io.arrowflux.ipc.framing;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The parts of a body that are wanted. They are stored end to end, and the rest is skipped. */
public final class KeptRanges {
  /** A gap this short costs more to skip than to copy. */
  private static final int SHORTEST_GAP = 1024;

  /** Bytes of a body, up to but not including {@code end}. */
  public record Range(int start, int end) {}

  private final int[] starts;

  /** Where each range is stored. The last entry is the total. */
  private final int[] storedAt;

  private KeptRanges(int[] starts, int[] storedAt) {
    this.starts = starts;
    this.storedAt = storedAt;
  }

  static KeptRanges all(int length) {
    return new KeptRanges(new int[] {0}, new int[] {0, length});
  }

  /** The ranges may overlap, and come in any order. */
  public static KeptRanges of(List<Range> wanted) {
    Range[] sorted = wanted.toArray(Range[]::new);
    Arrays.sort(sorted, Comparator.comparingInt(Range::start));
    int[] starts = new int[sorted.length];
    int[] storedAt = new int[sorted.length + 1];
    int count = 0;
    int end = 0;
    for (Range range : sorted) {
      if (count == 0 || range.start - end >= SHORTEST_GAP) {
        starts[count++] = range.start;
      }
      end = Math.max(end, range.end);
      storedAt[count] = storedAt[count - 1] + end - starts[count - 1];
    }
    return new KeptRanges(Arrays.copyOf(starts, count), Arrays.copyOf(storedAt, count + 1));
  }

  /** Where a kept byte of the body is stored. */
  int locate(int offset) {
    int found = Arrays.binarySearch(starts, offset);
    int range = found >= 0 ? found : -found - 2;
    return storedAt[range] + offset - starts[range];
  }

  int count() {
    return starts.length;
  }

  int start(int range) {
    return starts[range];
  }

  int end(int range) {
    return starts[range] + storedAt[range + 1] - storedAt[range];
  }

  int storedLength() {
    return storedAt[starts.length];
  }
}
