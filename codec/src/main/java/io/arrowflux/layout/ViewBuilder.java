package io.arrowflux.layout;

import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link ViewLayout} with one data buffer.
 *
 * <p>Values are copied one by one until as many bytes were taken from a source as it holds. Its
 * views then overlap, so its buffers are copied whole, once, and further views point into the copy.
 */
public final class ViewBuilder extends LayoutBuilder {
  private final BytesBuilder views = new BytesBuilder();
  final BytesBuilder data = new BytesBuilder();

  private Bytes @Nullable [] sourceBuffers;
  private long takenFromSource;
  private int @Nullable [] copiedBufferStarts;
  private boolean hasWholeCopies;

  ViewBuilder(Field field) {
    super(field);
  }

  @Override
  public void addBytes(Bytes value) {
    addCopyOf(value);
    countValue();
  }

  @Override
  void addEmptySlot() {
    views.appendZeros(ViewLayout.VIEW_BYTES);
  }

  @Override
  void copySlots(Layout source, int from, int to) {
    var column = (ViewLayout) source;
    if (sourceBuffers != column.buffers) {
      sourceBuffers = column.buffers;
      takenFromSource = 0;
      copiedBufferStarts = null;
    }
    views.reserve((long) (to - from) * ViewLayout.VIEW_BYTES);
    for (int row = from; row < to; row++) {
      if (column.isValid(row)) {
        copySlot(column, row);
      } else {
        addEmptySlot();
      }
    }
  }

  @Override
  void reserveSlots(int rows) {
    views.reserve((long) rows * ViewLayout.VIEW_BYTES);
  }

  @Override
  void truncateSlots(int rows) {
    int end = rows * ViewLayout.VIEW_BYTES;
    Bytes all = views.snapshot();
    for (int at = end; !hasWholeCopies && at < all.length(); at += ViewLayout.VIEW_BYTES) {
      if (all.getInt(at) > ViewLayout.LONGEST_INLINE) {
        data.truncate(all.getInt(at + ViewLayout.OFFSET_AT));
        break;
      }
    }
    views.truncate(end);
  }

  @Override
  public Layout build(Finish finish) {
    Bytes[] buffers = data.length() == 0 ? new Bytes[0] : new Bytes[] {data.build(finish)};
    return new ViewLayout(
        field.type(),
        length(),
        buildValidity(finish),
        views.build(finish),
        buffers,
        data.length(),
        hasWholeCopies);
  }

  private void copySlot(ViewLayout column, int row) {
    Bytes value = column.bytesOf(row);
    boolean inline = value.length() <= ViewLayout.LONGEST_INLINE;
    takenFromSource += inline ? 0 : value.length();
    if (inline || takenFromSource <= column.bufferBytes) {
      addCopyOf(value);
    } else {
      appendReference(
          views, value, copiedBufferStarts(column)[column.bufferIndex(row)] + column.offset(row));
    }
  }

  private int[] copiedBufferStarts(ViewLayout column) {
    if (copiedBufferStarts == null) {
      int[] starts = new int[column.buffers.length];
      for (int i = 0; i < starts.length; i++) {
        starts[i] = data.length();
        data.append(column.buffers[i]);
      }
      copiedBufferStarts = starts;
      hasWholeCopies = true;
    }
    return copiedBufferStarts;
  }

  private void addCopyOf(Bytes value) {
    if (value.length() > ViewLayout.LONGEST_INLINE) {
      data.append(value);
      appendReference(views, value, data.length() - value.length());
    } else {
      appendInline(views, value);
    }
  }

  public static void appendInline(BytesBuilder views, Bytes value) {
    views.appendInt(value.length());
    views.append(value);
    views.appendZeros(ViewLayout.LONGEST_INLINE - value.length());
  }

  public static void appendReference(BytesBuilder views, Bytes value, int offset) {
    views.appendInt(value.length());
    views.append(value, 0, ViewLayout.PREFIX_BYTES);
    views.appendInt(0); // the only data buffer
    views.appendInt(offset);
  }
}
