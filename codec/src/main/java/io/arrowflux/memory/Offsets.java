package io.arrowflux.memory;

import io.arrowflux.error.ArrowException;

/** Positions in a data buffer or child column, 4 or 8 bytes each. Once checked, all fit an int. */
public record Offsets(Bytes bytes, int width) {
  private static final long TWO_SIGN_BITS = 0x8000_0000_8000_0000L;

  public int get(int index) {
    return bytes.getInt(index * width); // the low half, if the offset is wide
  }

  /** The whole entry, for checking it. */
  public long getUnchecked(int index) {
    return bytes.getSigned(index * width, width);
  }

  public Offsets slice(int index, int count) {
    return new Offsets(bytes.slice(index * width, count * width), width);
  }

  /** The offsets of {@code rows} values, counted from the first value's start. */
  public Bytes rebased(int rows) {
    if (get(0) == 0) {
      return bytes.slice(0, (rows + 1) * width);
    }
    var rebased = new OffsetsBuilder(width);
    rebased.append(this, 0, rows);
    return rebased.build(Finish.SNAPSHOT).bytes;
  }

  /** Checks that the offsets of {@code rows} values never fall, and stay within 0 and a limit. */
  public void check(int rows, int limit, String limitName) {
    if (getUnchecked(0) < 0) {
      throw ArrowException.Kind.MALFORMED.because("the offsets start at %d", getUnchecked(0));
    }
    if (anyFalls(rows)) {
      int row = 0;
      while (getUnchecked(row) <= getUnchecked(row + 1)) {
        row++;
      }
      throw ArrowException.Kind.MALFORMED.because(
          "the offsets fall from %d to %d in row %d",
          getUnchecked(row), getUnchecked(row + 1), row);
    }
    if (getUnchecked(rows) > limit) {
      throw ArrowException.Kind.MALFORMED.because(
          "the offsets end at %d, past the %d %s", getUnchecked(rows), limit, limitName);
    }
  }

  /**
   * Without a branch: a fall or a negative offset leaves a sign bit set. Narrow ones go in pairs.
   */
  private boolean anyFalls(int rows) {
    return width == Long.BYTES
        ? bytes.signsOfSteps(rows, Long.BYTES) < 0
        : (bytes.signsOfSteps(rows / 2, Integer.BYTES) & TWO_SIGN_BITS) != 0
            || (rows > 0 && get(rows) < get(rows - 1));
  }
}
