package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Offsets;
import io.arrowflux.memory.UsedRanges;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list view layout: validity, starts, sizes, and elements that rows use in any order. */
public final class ListViewLayout extends ListLayout {
  final Offsets starts;
  final Offsets sizes;

  /** The byte size of all elements, found once for all slices. */
  private final long elementBytes;

  /** Whether the elements may include those of rows that were sliced or filtered away. */
  private final boolean mayHoldOtherRows;

  ListViewLayout(
      DataType type,
      int length,
      @Nullable Bitmap validity,
      Offsets starts,
      Offsets sizes,
      Layout elements,
      long elementBytes,
      boolean mayHoldOtherRows) {
    super(type, length, validity, elements);
    this.starts = starts;
    this.sizes = sizes;
    this.elementBytes = elementBytes;
    this.mayHoldOtherRows = mayHoldOtherRows;
  }

  private static int offsetWidth(DataType type) {
    return ((DataType.ListView) type).large() ? Long.BYTES : Integer.BYTES;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    int width = offsetWidth(type);
    Bitmap validity = source.nextValidity(length);
    var starts = new Offsets(source.nextNumbers(length, width, "offsets"), width);
    var sizes = new Offsets(source.nextNumbers(length, width, "sizes"), width);
    Layout elements = LayoutKind.read(elementField(type), source);
    for (int row = 0; row < length; row++) {
      long start = starts.getUnchecked(row);
      long size = sizes.getUnchecked(row);
      if (start < 0 || size < 0 || size > elements.length - start) {
        throw ArrowException.Kind.MALFORMED.because(
            "row %d has %d elements from offset %d, outside the %d that there are",
            row, size, start, elements.length);
      }
    }
    return new ListViewLayout(
        type, length, validity, starts, sizes, elements, elements.ownBytes(), false);
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    if (mayHoldOtherRows || referencedElements() < elements.length) {
      writeTrimmed(sink);
      return;
    }
    sink.buffer(starts.bytes());
    sink.buffer(sizes.bytes());
    elements.write(sink);
  }

  /** Writes only the elements that the rows use. Overlapping lists still share their elements. */
  private void writeTrimmed(BufferSink sink) {
    UsedRanges used = usedRanges();
    var closedStarts = new BytesBuilder();
    var ownSizes = new BytesBuilder();
    for (int row = 0; row < length; row++) {
      closedStarts.appendNumber(size(row) == 0 ? 0 : used.closed(slotStart(row)), starts.width());
      ownSizes.appendNumber(size(row), sizes.width());
    }
    sink.buffer(closedStarts.snapshot());
    sink.buffer(ownSizes.snapshot());
    LayoutBuilder own = LayoutBuilder.of(elements.type);
    for (int range = 0; range < used.count(); range++) {
      own.appendRows(elements, (int) used.start(range), used.size(range));
    }
    own.build(Finish.SNAPSHOT).write(sink);
  }

  private UsedRanges usedRanges() {
    long[] from = new long[length];
    long[] to = new long[length];
    int count = 0;
    for (int row = 0; row < length; row++) {
      if (size(row) > 0) {
        from[count] = slotStart(row);
        to[count++] = (long) slotStart(row) + slotSize(row);
      }
    }
    return new UsedRanges(from, to, count);
  }

  @Override
  boolean hasLeasedBuffer() {
    return starts.bytes().isLeased() || sizes.bytes().isLeased();
  }

  @Override
  public int slotStart(int row) {
    return starts.get(row);
  }

  @Override
  public int slotSize(int row) {
    return sizes.get(row);
  }

  @Override
  public Layout withChildren(List<Layout> others) {
    return new ListViewLayout(
        type, length, validity, starts, sizes, others.get(0), elementBytes, mayHoldOtherRows);
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new ListViewLayout(
        type,
        count,
        slicedValidity,
        starts.slice(from, count),
        sizes.slice(from, count),
        elements,
        elementBytes,
        true);
  }

  /** Takes all elements to be of average size, since the rows' own may be scattered. */
  @Override
  long valueBytes() {
    double share = Math.min(1, referencedElements() / (double) Math.max(1, elements.length));
    return 2L * starts.bytes().length() + (long) (share * elementBytes);
  }

  private long referencedElements() {
    long total = 0;
    for (int row = 0; row < length; row++) {
      total += size(row);
    }
    return total;
  }

  /** Copies lists one by one until they prove to overlap, as {@link ViewBuilder} does. */
  static final class Builder extends ListBuilder {
    private static final int NOT_COPIED = -1;

    private final BytesBuilder starts = new BytesBuilder();
    private final BytesBuilder sizes = new BytesBuilder();
    private final int width;

    private @Nullable Layout sourceElements;
    private long takenFromSource;
    private int wholeCopyStart = NOT_COPIED;
    private boolean hasWholeCopies;

    /** What {@code measured} elements take, so that each snapshot measures only the new ones. */
    private long measuredBytes;

    private int measured;

    Builder(Field field) {
      super(field);
      width = offsetWidth(field.type());
    }

    @Override
    void addSlot(int size) {
      addSlot(elements.length() - size, size);
    }

    private void addSlot(int start, int size) {
      starts.appendNumber(start, width);
      sizes.appendNumber(size, width);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // slices of one column share its elements
    void copyLists(ListLayout source, int from, int to) {
      if (sourceElements != source.elements) {
        sourceElements = source.elements;
        takenFromSource = 0;
        wholeCopyStart = NOT_COPIED;
      }
      for (int row = from; row < to; row++) {
        copyList(source.elements, source.slotStart(row), source.size(row));
      }
    }

    private void copyList(Layout source, int start, int size) {
      takenFromSource += size;
      if (takenFromSource <= source.length) {
        elements.copy(source, start, start + size);
        addSlot(size);
        return;
      }
      if (wholeCopyStart == NOT_COPIED) {
        wholeCopyStart = elements.length();
        hasWholeCopies = true;
        elements.copy(source, 0, source.length);
      }
      addSlot(wholeCopyStart + start, size);
    }

    @Override
    void reserveSlots(int rows) {
      starts.reserve((long) rows * width);
      sizes.reserve((long) rows * width);
    }

    @Override
    int truncateLists(int rows, int settledElements) {
      // Once rows share a whole copy, a row's start no longer tells where the earlier ones end.
      int kept =
          hasWholeCopies || rows * width == starts.length()
              ? settledElements
              : starts.snapshot().getInt(rows * width);
      starts.truncate(rows * width);
      sizes.truncate(rows * width);
      sourceElements = null;
      if (kept < measured) {
        measured = 0;
        measuredBytes = 0;
      }
      return kept;
    }

    @Override
    public Layout build(@Nullable Bitmap validity, Layout builtElements, Finish finish) {
      measuredBytes += builtElements.slice(measured, builtElements.length - measured).ownBytes();
      measured = builtElements.length;
      return new ListViewLayout(
          field.type(),
          length(),
          validity,
          new Offsets(starts.build(finish), width),
          new Offsets(sizes.build(finish), width),
          builtElements,
          measuredBytes,
          hasWholeCopies);
    }
  }
}
