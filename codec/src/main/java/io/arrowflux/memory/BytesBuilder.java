package io.arrowflux.memory;

import io.arrowflux.error.ArrowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Grows little-endian bytes at their end. What is not written is zero. */
public final class BytesBuilder {
  static final int ALIGNMENT = 64;
  private static final byte[] NOTHING = {};

  /**
   * Above this size an array grows in smaller steps, since the old and the new array must fit in
   * the heap together.
   */
  private static final long HUGE = Runtime.getRuntime().maxMemory() / 16;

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
    if (width == Long.BYTES) {
      appendLong(value);
    } else if (width == Integer.BYTES) {
      appendInt((int) value);
    } else {
      int at = claim(width);
      setNumber(at, value, width);
    }
  }

  /** Appends the first 1 to 8 bytes of a word, with no loop where there is room for all of it. */
  public void appendStartOf(long word, int count) {
    int at = claim(count);
    if (at <= array.length - Long.BYTES) {
      Bytes.LONG.set(array, at, word & (-1L >>> (Long.SIZE - count * Byte.SIZE)));
    } else {
      for (int i = 0; i < count; i++) {
        array[at + i] = (byte) (word >>> (i * Byte.SIZE));
      }
    }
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

  public void append(long[] numbers, int from, int count) {
    claimNumbers(count, Long.BYTES).asLongBuffer().put(numbers, from, count);
  }

  public void append(int[] numbers, int from, int count) {
    claimNumbers(count, Integer.BYTES).asIntBuffer().put(numbers, from, count);
  }

  public void append(double[] numbers, int from, int count) {
    claimNumbers(count, Double.BYTES).asDoubleBuffer().put(numbers, from, count);
  }

  public void append(float[] numbers, int from, int count) {
    claimNumbers(count, Float.BYTES).asFloatBuffer().put(numbers, from, count);
  }

  /** Appends a text if it is all ASCII, and says whether it was. */
  public boolean appendAscii(String text) {
    int count = text.length();
    if (count > 0 && count <= Long.BYTES) {
      return appendShortAscii(text, count);
    }
    int at = claim(count);
    byte[] target = array;
    int seen = 0;
    for (int i = 0; i < count; i++) {
      char next = text.charAt(i);
      seen |= next;
      target[at + i] = (byte) next;
    }
    if (seen > Byte.MAX_VALUE) {
      truncate(at);
    }
    return seen <= Byte.MAX_VALUE;
  }

  /**
   * Always reads eight characters, repeating the last one. A loop over a text's own length ends at
   * a point that the processor cannot predict, which costs more than the spare reads.
   */
  private boolean appendShortAscii(String text, int count) {
    long word = 0;
    int seen = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      char next = text.charAt(Math.min(i, count - 1));
      seen |= next;
      word |= (long) next << (i * Byte.SIZE);
    }
    if (seen > Byte.MAX_VALUE) {
      return false;
    }
    appendStartOf(word, count);
    return true;
  }

  /** Appends characters if all are ASCII, and says whether they were. */
  public boolean appendAscii(char[] text, int from, int count) {
    int at = claim(count);
    byte[] target = array;
    int seen = 0;
    for (int i = 0; i < count; i++) {
      seen |= text[from + i];
      target[at + i] = (byte) text[from + i];
    }
    if (seen > Byte.MAX_VALUE) {
      truncate(at);
    }
    return seen <= Byte.MAX_VALUE;
  }

  /** Appends {@code count} offsets from position {@code from} on, each raised by {@code shift}. */
  void appendShifted(Offsets source, int from, int count, int shift, int width) {
    int at = claim((long) count * width);
    byte[] target = array;
    if (width == Integer.BYTES && source.width() == Integer.BYTES) {
      // Two at a time. No offset overflows or falls below zero, so a carry cancels out.
      long both = ((long) shift << Integer.SIZE) + shift;
      Bytes narrow = source.bytes();
      int end = at + count * Integer.BYTES;
      int distance = from * Integer.BYTES - at;
      for (; at <= end - Long.BYTES; at += Long.BYTES) {
        Bytes.LONG.set(target, at, narrow.getLong(at + distance) + both);
      }
      if (at < end) {
        Bytes.INT.set(target, at, narrow.getInt(at + distance) + shift);
      }
      return;
    }
    for (int i = 0; i < count; i++) { // the high half of a wide one stays zero
      Bytes.INT.set(target, at + i * width, source.get(from + i) + shift);
    }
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

  /** Removes bytes from the end. No snapshot may include the removed bytes. */
  public void truncate(int newLength) {
    Arrays.fill(array, newLength, length, (byte) 0);
    length = newLength;
  }

  void orLastByte(int bits) {
    array[length - 1] |= (byte) bits;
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
    long grown =
        Math.max(needed, (long) array.length + array.length / (array.length < HUGE ? 2 : 8));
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

  private ByteBuffer claimNumbers(int count, int width) {
    int at = claim((long) count * width);
    return ByteBuffer.wrap(array, at, count * width).order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Appends {@code count} bytes and returns their offset. This may replace {@code array}, so read
   * that field only afterwards. Kept short so that the JIT always inlines it.
   */
  private int claim(int count) {
    int at = length;
    if (count > array.length - at) {
      reserve(count);
    }
    length = at + count;
    return at;
  }

  private int claim(long count) {
    reserve(count);
    return claim((int) count);
  }
}
