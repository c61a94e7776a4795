package io.arrowflux.layout;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.UsedRanges;

/**
 * Cuts a {@link ViewLayout}'s data down to what its rows use. Overlapping views still share their
 * bytes.
 */
final class ViewTrimmer {
  private ViewTrimmer() {}

  /** Writes the views, with zeros under nulls, and at most one data buffer. */
  static void write(ViewLayout column, BufferSink sink) {
    UsedRanges used = usedRanges(column);
    var views = new BytesBuilder();
    views.reserve((long) column.length * ViewLayout.VIEW_BYTES);
    for (int row = 0; row < column.length; row++) {
      if (!column.isValid(row)) {
        views.appendZeros(ViewLayout.VIEW_BYTES);
      } else if (column.isLong(row)) {
        ViewBuilder.appendReference(views, column.bytesOf(row), used.closed(address(column, row)));
      } else {
        ViewBuilder.appendInline(views, column.bytesOf(row));
      }
    }
    sink.buffer(views.snapshot());
    sink.variadicCount(Math.min(1, used.count()));
    if (used.count() > 0) {
      sink.buffer(data(column, used));
    }
  }

  private static UsedRanges usedRanges(ViewLayout column) {
    long[] starts = new long[column.length];
    long[] ends = new long[column.length];
    int count = 0;
    for (int row = 0; row < column.length; row++) {
      if (column.isValid(row) && column.isLong(row)) {
        starts[count] = address(column, row);
        ends[count] = starts[count] + column.size(row);
        count++;
      }
    }
    return new UsedRanges(starts, ends, count);
  }

  private static Bytes data(ViewLayout column, UsedRanges used) {
    if (used.count() == 1) {
      return bytesOf(column, used, 0);
    }
    var data = new BytesBuilder();
    for (int range = 0; range < used.count(); range++) {
      data.append(bytesOf(column, used, range));
    }
    return data.snapshot();
  }

  /** The buffer in the high half and the offset in the low one, so that no range spans buffers. */
  private static long address(ViewLayout column, int row) {
    return ((long) column.bufferIndex(row) << Integer.SIZE) | column.offset(row);
  }

  private static Bytes bytesOf(ViewLayout column, UsedRanges used, int range) {
    long address = used.start(range);
    return column.buffers[(int) (address >>> Integer.SIZE)].slice((int) address, used.size(range));
  }
}
