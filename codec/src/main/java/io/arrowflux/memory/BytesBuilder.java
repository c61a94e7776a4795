package io.arrowflux.memory;

import io.arrowflux.error.ArrowException;
import java.util.Arrays;

/** Grows little-endian bytes at their end. What is not written is zero. */
public final class BytesBuilder {
  static final int ALIGNMENT = 64;
  private static final byte[] NOTHING = {};

  private byte[] array = NOTHING;
  private int length;

  public int length() {
    return length;
  }

  public int capacity() {
    return array.length;
  }

  public void appendByte(int value) {
    int at = claim(Byte.BYTES);
    array[at] = (byte) value;
  }

  public void appendInt(int value) {
    int at = claim(Integer.BYTES);
    Bytes.INT.set(array, at, value);
  }

  public void appendLong(long value) {
    int at = claim(Long.BYTES);
    Bytes.LONG.set(array, at, value);
  }

  /** Appends the low 1, 2, 4 or 8 bytes of a value. */
  public void appendNumber(long value, int width) {
    int at = claim(width);
    setNumber(at, value, width);
  }

  public void appendZeros(long count) {
    claim(count);
  }

  public void append(Bytes source) {
    append(source, 0, source.length());
  }

  public void append(Bytes source, int index, int count) {
    int at = claim(count);
    source.copyTo(index, array, at, count);
  }

  public void setNumber(int index, long value, int width) {
    switch (width) {
      case Long.BYTES -> Bytes.LONG.set(array, index, value);
      case Integer.BYTES -> Bytes.INT.set(array, index, (int) value);
      case Short.BYTES -> Bytes.SHORT.set(array, index, (short) value);
      default -> array[index] = (byte) value;
    }
  }

  /**
   * Whether the bytes from {@code tail} on are the same as those from {@code from} to {@code to}.
   */
  public boolean endsWithCopyOf(int from, int to, int tail) {
    return Arrays.equals(array, from, to, array, tail, length);
  }

  /** Takes bytes back, which no snapshot may have shown. */
  public void truncate(int newLength) {
    Arrays.fill(array, newLength, length, (byte) 0);
    length = newLength;
  }

  void setBit(int bit) {
    array[bit >>> 3] |= (byte) (1 << (bit & 7));
  }

  /** Makes room for {@code count} more bytes, so that appending them copies nothing. */
  public void reserve(long count) {
    long needed = length + count;
    if (needed <= array.length) {
      return;
    }
    if (needed > Bytes.MAX_LENGTH) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a buffer holds at most %d bytes, not %d; use smaller batches", Bytes.MAX_LENGTH, needed);
    }
    long grown = Math.max(needed, array.length + (long) array.length / 2);
    array = Arrays.copyOf(array, (int) Math.min(Bytes.MAX_LENGTH, Bytes.padded(grown, ALIGNMENT)));
  }

  /** A snapshot, once the capacity has shrunk to the length rounded up to 64. */
  Bytes trimmed() {
    int capacity = (int) Bytes.padded(length, ALIGNMENT);
    if (capacity != array.length) {
      array = Arrays.copyOf(array, capacity);
    }
    return snapshot();
  }

  /** What was appended so far, without a copy. Later appends do not show in it. */
  public Bytes snapshot() {
    return Bytes.of(array, 0, length);
  }

  public Bytes build(Finish finish) {
    return finish.apply(this);
  }

  /** The array may be replaced, so read the field only afterwards. */
  private int claim(long count) {
    if (count > array.length - length) {
      reserve(count);
    }
    int at = length;
    length += (int) count;
    return at;
  }
}
