package io.arrowflux.compute;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.ViewBuilder;
import io.arrowflux.layout.ViewLayout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Gather;
import io.arrowflux.memory.Offsets;
import io.arrowflux.memory.OffsetsBuilder;
import io.arrowflux.schema.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Loops that convert text or bytes between 32-bit offsets, 64-bit offsets and views. Any other cast
 * returns null.
 */
final class TextCasts {
  private TextCasts() {}

  static @Nullable Layout cast(Layout column, DataType to) {
    boolean needsNoCheck =
        to instanceof DataType.Binary
            || (to instanceof DataType.Utf8 && column.type instanceof DataType.Utf8);
    if (!needsNoCheck) {
      return null;
    }
    boolean toViews = LayoutKind.of(to) == LayoutKind.VIEW;
    if (column instanceof BinaryLayout binary) {
      return toViews ? views(binary, to) : withOffsets(binary, to);
    }
    return column instanceof ViewLayout views && !toViews ? joined(views, to) : null;
  }

  /** Shares the data. */
  private static Layout withOffsets(BinaryLayout column, DataType to) {
    var offsets = new OffsetsBuilder(BinaryLayout.offsetWidth(to));
    offsets.append(column.offsets, 0, column.length);
    return new BinaryLayout(
        to,
        column.length,
        column.validity,
        offsets.build(Finish.SNAPSHOT),
        column.dataOf(0, column.length));
  }

  /** Shares the data too, if any value is too long for its view. */
  private static Layout views(BinaryLayout column, DataType to) {
    var views = new BytesBuilder();
    views.reserve((long) column.length * ViewLayout.VIEW_BYTES);
    int first = column.offsets.get(0);
    boolean anyLong = false;
    for (int row = 0; row < column.length; row++) {
      Bytes value = column.isValid(row) ? column.bytesOf(row) : Bytes.EMPTY;
      if (value.length() > ViewLayout.LONGEST_INLINE) {
        ViewBuilder.appendReference(views, value, column.offsets.get(row) - first);
        anyLong = true;
      } else {
        ViewBuilder.appendInline(views, value);
      }
    }
    Bytes data = anyLong ? column.dataOf(0, column.length) : Bytes.EMPTY;
    Bytes[] buffers = anyLong ? new Bytes[] {data} : new Bytes[0];
    return new ViewLayout(
        to, column.length, column.validity, views.snapshot(), buffers, data.length(), false);
  }

  /** Measures first. Values that follow one another in a buffer are then copied as one. */
  private static Layout joined(ViewLayout column, DataType to) {
    int width = BinaryLayout.offsetWidth(to);
    byte[] offsets = Gather.allocate((column.length + 1L) * width);
    Bytes onHeap = column.views.onHeap();
    byte[] views = onHeap.array();
    long total = 0;
    for (int row = 0, view = onHeap.start();
        row < column.length;
        row++, view += ViewLayout.VIEW_BYTES) {
      total += column.isValid(row) ? Bytes.intAt(views, view) : 0;
      Bytes.putInt(offsets, (row + 1) * width, (int) total);
    }
    byte[] data = Gather.allocate(total);
    Bytes source = Bytes.EMPTY;
    int start = 0;
    int end = 0;
    int copied = 0;
    for (int row = 0; row < column.length; row++) {
      if (!column.isValid(row)) {
        continue;
      }
      int view = onHeap.start() + row * ViewLayout.VIEW_BYTES;
      int size = Bytes.intAt(views, view);
      boolean isLong = size > ViewLayout.LONGEST_INLINE;
      Bytes buffer =
          isLong ? column.buffers[Bytes.intAt(views, view + ViewLayout.BUFFER_AT)] : onHeap;
      int at =
          isLong
              ? Bytes.intAt(views, view + ViewLayout.OFFSET_AT)
              : row * ViewLayout.VIEW_BYTES + ViewLayout.INLINE_AT;
      if (at != end || !buffer.equals(source)) {
        source.copyTo(start, data, copied, end - start);
        copied += end - start;
        source = buffer;
        start = at;
      }
      end = at + size;
    }
    source.copyTo(start, data, copied, end - start);
    return new BinaryLayout(
        to, column.length, column.validity, new Offsets(Bytes.of(offsets), width), Bytes.of(data));
  }
}
