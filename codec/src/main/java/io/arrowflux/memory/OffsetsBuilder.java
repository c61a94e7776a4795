package io.arrowflux.memory;

import io.arrowflux.error.ArrowException;
import java.util.stream.IntStream;

/** Grows {@link Offsets} that start at 0 and never fall. */
public final class OffsetsBuilder {
  private final BytesBuilder bytes = new BytesBuilder();
  private final int width;
  private int end;

  public OffsetsBuilder(int width) {
    this.width = width;
    bytes.appendNumber(0, width);
  }

  /** Where the last value ends. */
  public int end() {
    return end;
  }

  /** Adds a value of the given size. */
  public void append(int size) {
    end = endAfter(size);
    bytes.appendNumber(end, width);
  }

  /** Adds values with the sizes of the rows {@code from} up to {@code to}. */
  public void append(Offsets source, int from, int to) {
    int first = source.get(from);
    append(source, from, to, first, source.get(to) - first);
  }

  /** For a caller that has already read where those values start, and their total size. */
  public void append(Offsets source, int from, int to, int first, int size) {
    int shift = end - first;
    end = endAfter(size);
    bytes.appendShifted(source, from + 1, to - from, shift, width);
  }

  /** Adds values that end at the given positions. */
  public void appendEnds(int[] ends) {
    if (width == Integer.BYTES && ends.length > 0) {
      bytes.append(ends, 0, ends.length);
      end = ends[ends.length - 1];
    } else {
      IntStream.of(ends).forEach(next -> append(next - end));
    }
  }

  /** Makes room for {@code count} more values. */
  public void reserve(int count) {
    bytes.reserve((long) count * width);
  }

  /** Keeps the first {@code count} values. No snapshot may have shown the others. */
  public void truncate(int count) {
    bytes.truncate((count + 1) * width);
    end = bytes.snapshot().getInt(count * width);
  }

  public Offsets build(Finish finish) {
    return new Offsets(bytes.build(finish), width);
  }

  private int endAfter(int size) {
    if (size > Integer.MAX_VALUE - end) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "offsets reach at most %d, not %d; use smaller batches",
          Integer.MAX_VALUE, (long) end + size);
    }
    return end + size;
  }
}
