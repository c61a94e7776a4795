package io.arrowflux.memory;

/** Grows a {@link Bitmap} at its end. */
public final class BitmapBuilder {
  private final BytesBuilder bytes = new BytesBuilder();
  private int length;

  public void append(boolean set) {
    if ((length & 7) == 0) {
      bytes.appendByte(0);
    }
    if (set) {
      bytes.setBit(length);
    }
    length++;
  }

  public void appendSet(int count) {
    int left = count;
    for (; left > 0 && (length & 7) != 0; left--) {
      append(true);
    }
    for (; left >= Byte.SIZE; left -= Byte.SIZE) {
      appendByte(0xff);
    }
    for (; left > 0; left--) {
      append(true);
    }
  }

  public void append(Bitmap source, int from, int to) {
    int index = from;
    for (; index < to && (length & 7) != 0; index++) {
      append(source.get(index));
    }
    for (; index <= to - Byte.SIZE; index += Byte.SIZE) {
      appendByte(source.eightBits(index));
    }
    for (; index < to; index++) {
      append(source.get(index));
    }
  }

  public Bitmap build(Finish finish) {
    return new Bitmap(bytes.build(finish));
  }

  private void appendByte(int eightBits) {
    bytes.appendByte(eightBits);
    length += Byte.SIZE;
  }
}
