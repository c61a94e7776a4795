package io.arrowflux.memory;

/** Grows a {@link Bitmap} at its end. */
public final class BitmapBuilder {
  private final BytesBuilder bytes = new BytesBuilder();
  private int length;

  public int length() {
    return length;
  }

  /** Makes room for {@code count} more bits. */
  public void reserve(int count) {
    bytes.reserve(((long) length + count + 7) / Byte.SIZE - bytes.length());
  }

  public void append(boolean set) {
    if ((length & 7) == 0) {
      bytes.appendByte(0);
    }
    bytes.orLastByte((set ? 1 : 0) << (length & 7));
    length++;
  }

  public void append(boolean[] values, int from, int count) {
    for (int at = from, left = count; left > 0; left -= Long.SIZE, at += Long.SIZE) {
      long word = 0;
      for (int i = Math.min(left, Long.SIZE) - 1; i >= 0; i--) {
        word = word << 1 | (values[at + i] ? 1 : 0);
      }
      appendWord(word, left);
    }
  }

  public void appendSet(int count) {
    for (int left = count; left > 0; left -= Long.SIZE) {
      appendWord(-1, left);
    }
  }

  public void append(Bitmap source, int from, int to) {
    for (int left = to - from; left > 0; left -= Long.SIZE) {
      appendWord(source.word(to - left), left);
    }
  }

  /** Appends the low {@code most} bits of a word, or all 64. */
  public void appendWord(long word, int most) {
    int count = Math.min(most, Long.SIZE);
    long bits = word & Bitmap.lowBits(count);
    int free = -length & 7;
    if (free > 0) {
      bytes.orLastByte((int) bits << (length & 7));
      bits >>>= free;
    }
    if (count - free > Long.SIZE - Byte.SIZE) {
      bytes.appendLong(bits);
    } else {
      for (int done = free; done < count; done += Byte.SIZE, bits >>>= Byte.SIZE) {
        bytes.appendByte((int) bits);
      }
    }
    length += count;
  }

  /** Removes bits from the end. No snapshot may include the removed bits. */
  public void truncate(int newLength) {
    if (newLength < length) {
      length = newLength;
      bytes.truncate(Bitmap.byteLength(length));
      if ((length & 7) != 0) {
        int last = bytes.length() - 1;
        bytes.setNumber(last, bytes.snapshot().getByte(last) & Bitmap.lowBits(length & 7), 1);
      }
    }
  }

  public Bitmap build(Finish finish) {
    return new Bitmap(bytes.build(finish));
  }
}
