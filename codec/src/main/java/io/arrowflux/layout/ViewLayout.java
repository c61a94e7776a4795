package io.arrowflux.layout;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.memory.Utf8;
import io.arrowflux.memory.Utf8Ranges;
import io.arrowflux.schema.DataType;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The view layout for text and bytes: validity, 16-byte views, and any number of data buffers. A
 * view is a size, then either the value itself or its first bytes, a buffer index and an offset.
 * Views may overlap, so their sizes can add up to far more than the buffers hold.
 */
public final class ViewLayout extends Layout {
  public static final int VIEW_BYTES = 16;
  public static final int LONGEST_INLINE = 12;
  static final int PREFIX_BYTES = 4;
  public static final int INLINE_AT = 4;
  public static final int BUFFER_AT = 8;
  public static final int OFFSET_AT = 12;

  public final Bytes views;

  /** Slices share this array, so it also identifies the data. */
  public final Bytes[] buffers;

  public final long bufferBytes;

  /** Whether the buffers may hold the values of rows that were sliced or filtered away. */
  private final boolean mayHoldOtherRows;

  public ViewLayout(
      DataType type,
      int length,
      @Nullable Bitmap validity,
      Bytes views,
      Bytes[] buffers,
      long bufferBytes,
      boolean mayHoldOtherRows) {
    super(type, length, validity);
    this.views = views;
    this.buffers = buffers;
    this.bufferBytes = bufferBytes;
    this.mayHoldOtherRows = mayHoldOtherRows;
  }

  static Layout read(DataType type, int length, BufferSource source) {
    Bitmap validity = source.nextValidity(length);
    Bytes views = BufferSource.prefix(source.nextBuffer(), (long) length * VIEW_BYTES, "views");
    var buffers = new Bytes[source.nextVariadicCount()];
    Arrays.setAll(buffers, i -> source.nextBuffer());
    long bufferBytes = Arrays.stream(buffers).mapToLong(Bytes::length).sum();
    var column =
        new ViewLayout(
            type,
            length,
            validity,
            source.bigEndian() ? swapped(views) : views,
            buffers,
            bufferBytes,
            false);
    column.checkBounds();
    return column;
  }

  private static Bytes swapped(Bytes views) {
    byte[] copy = views.toArray();
    for (int at = 0; at < copy.length; at += VIEW_BYTES) {
      Bytes.reverse(copy, at, Integer.BYTES);
      if (Integer.reverseBytes(views.getInt(at)) > LONGEST_INLINE) {
        Bytes.reverse(copy, at + BUFFER_AT, Integer.BYTES);
        Bytes.reverse(copy, at + OFFSET_AT, Integer.BYTES);
      }
    }
    return Bytes.of(copy);
  }

  private void checkBounds() {
    for (int row = 0; row < length; row++) {
      int size = size(row);
      if ((size >= 0 && size <= LONGEST_INLINE) || !isValid(row)) {
        continue;
      }
      int buffer = bufferIndex(row);
      if (size < 0
          || buffer < 0
          || buffer >= buffers.length
          || offset(row) < 0
          || size > buffers[buffer].length() - offset(row)) {
        throw ArrowException.Kind.MALFORMED.because(
            "the view in row %d, %d bytes at %d of buffer %d, lies outside the %d data buffers",
            row, size, offset(row), buffer, buffers.length);
      }
    }
  }

  @Override
  void checkValues() {
    // Past this much overlap, one pass over the buffers is cheaper than one per view.
    boolean overlapping = referencedBytes() > 2 * bufferBytes;
    var ranges = new Utf8Ranges[buffers.length];
    for (int row = 0; row < length; row++) {
      if (!isValid(row)) {
        continue;
      }
      checkRedundantBytes(row);
      if (ByteStrings.isText(type)
          && !((overlapping && isLong(row))
              ? isUtf8(row, ranges)
              : Utf8.isValid(bytesOf(row), 0, size(row)))) {
        throw ByteStrings.notUtf8(row);
      }
    }
  }

  private boolean isUtf8(int row, Utf8Ranges[] ranges) {
    int buffer = bufferIndex(row);
    if (ranges[buffer] == null) {
      ranges[buffer] = new Utf8Ranges(buffers[buffer]);
    }
    return ranges[buffer].isValid(offset(row), offset(row) + size(row));
  }

  private void checkRedundantBytes(int row) {
    int inline = row * VIEW_BYTES + INLINE_AT;
    if (isLong(row) && views.getInt(inline) != bytesOf(row).getInt(0)) {
      throw ArrowException.Kind.MALFORMED.because(
          "the view in row %d has a prefix that its value does not start with", row);
    }
    for (int i = size(row); i < LONGEST_INLINE; i++) {
      if (views.getByte(inline + i) != 0) {
        throw ArrowException.Kind.MALFORMED.because(
            "the view in row %d is not padded with zeros", row);
      }
    }
  }

  @Override
  public void write(BufferSink sink) {
    writeNodeAndValidity(sink);
    if (mayHoldOtherRows || referencedBytes() < bufferBytes || !nullViewsAreZero()) {
      ViewTrimmer.write(this, sink);
      return;
    }
    sink.buffer(views);
    sink.variadicCount(buffers.length);
    for (Bytes buffer : buffers) {
      sink.buffer(buffer);
    }
  }

  /** Some readers check the views under nulls too. */
  private boolean nullViewsAreZero() {
    for (int row = 0; validity != null && row < length; row++) {
      if (!isValid(row)
          && (views.getLong(row * VIEW_BYTES) | views.getLong(row * VIEW_BYTES + Long.BYTES))
              != 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Layout slice(int from, int count, @Nullable Bitmap slicedValidity) {
    return new ViewLayout(
        type,
        count,
        slicedValidity,
        views.slice(from * VIEW_BYTES, count * VIEW_BYTES),
        buffers,
        bufferBytes,
        true);
  }

  @Override
  boolean hasLeasedBuffer() {
    return views.isLeased() || Stream.of(buffers).anyMatch(Bytes::isLeased);
  }

  @Override
  long valueBytes() {
    return views.length() + Math.min(referencedBytes(), bufferBytes);
  }

  @Override
  void appendValueKey(int row, BytesBuilder key) {
    ByteStrings.appendKey(bytesOf(row), key);
  }

  @Override
  public Bytes bytesOf(int row) {
    return isLong(row)
        ? buffers[bufferIndex(row)].slice(offset(row), size(row))
        : views.slice(row * VIEW_BYTES + INLINE_AT, size(row));
  }

  public int bufferIndex(int row) {
    return views.getInt(row * VIEW_BYTES + BUFFER_AT);
  }

  public int offset(int row) {
    return views.getInt(row * VIEW_BYTES + OFFSET_AT);
  }

  public int size(int row) {
    return views.getInt(row * VIEW_BYTES);
  }

  public boolean isLong(int row) {
    return size(row) > LONGEST_INLINE;
  }

  private long referencedBytes() {
    long total = 0;
    for (int row = 0; row < length; row++) {
      total += isLong(row) && isValid(row) ? size(row) : 0;
    }
    return total;
  }
}
