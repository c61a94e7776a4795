package io.arrowflux.memory;

import io.arrowflux.error.ArrowException;
import java.util.Arrays;

/** Copies chosen slots of a buffer into a new one of the exact size. Positions are not checked. */
public final class Gather {
  /** A text this short is copied as two words, which is far quicker than a call to copy it. */
  private static final int TWO_WORDS = 2 * Long.BYTES;

  /**
   * Where texts are longer on average. A branch on each one's length would often be mispredicted.
   */
  private static final int FOUR_WORDS = 2 * TWO_WORDS;

  private Gather() {}

  public static Bitmap bits(Bitmap source, int[] rows) {
    byte[] target = new byte[(int) Bytes.padded(Bitmap.byteLength(rows.length), Long.BYTES)];
    for (int done = 0, left = rows.length; left > 0; left -= Long.SIZE, done += Long.SIZE) {
      long word = 0;
      for (int i = 0, count = Math.min(left, Long.SIZE); i < count; i++) {
        word |= (long) source.bit(rows[done + i]) << i;
      }
      Bytes.LONG.set(target, done / Byte.SIZE, word);
    }
    return new Bitmap(Bytes.of(target, 0, Bitmap.byteLength(rows.length)));
  }

  public static Bytes slots(Bytes guarded, int width, int[] rows) {
    Bytes source = guarded.unguarded();
    byte[] target = allocate((long) rows.length * width);
    if (width == Long.BYTES) {
      for (int i = 0; i < rows.length; i++) {
        Bytes.LONG.set(target, i * Long.BYTES, source.getLong(rows[i] * Long.BYTES));
      }
    } else if (width == Integer.BYTES) {
      for (int i = 0; i < rows.length; i++) {
        Bytes.INT.set(target, i * Integer.BYTES, source.getInt(rows[i] * Integer.BYTES));
      }
    } else if (width == Byte.BYTES) {
      for (int i = 0; i < rows.length; i++) {
        target[i] = source.getByte(rows[i]);
      }
    } else {
      for (int i = 0; i < rows.length; i++) {
        source.copyTo(rows[i] * width, target, i * width, width);
      }
    }
    guarded.checkLease();
    return Bytes.of(target);
  }

  /** The offsets of the rows' values, laid end to end. Fills in where each starts in the source. */
  public static Offsets offsets(Offsets guarded, int[] rows, int[] starts) {
    Bytes source = guarded.bytes().unguarded();
    int width = guarded.width();
    byte[] target = allocate((rows.length + 1L) * width);
    long end = 0;
    for (int i = 0; i < rows.length; i++) {
      int at = rows[i] * width;
      int start = source.getInt(at);
      end += source.getInt(at + width) - start;
      starts[i] = start;
      Bytes.INT.set(target, (i + 1) * width, (int) end); // the high half of a wide one stays zero
    }
    guarded.bytes().checkLease();
    requireRoom(end);
    return new Offsets(Bytes.of(target), width);
  }

  /** The values that {@link #offsets} has laid out. */
  public static Bytes values(Bytes guarded, int[] starts, Offsets offsets) {
    Bytes source = guarded.unguarded();
    int length = offsets.get(starts.length);
    byte[] target = new byte[length + FOUR_WORDS];
    int quick = length <= (long) Long.BYTES * starts.length ? TWO_WORDS : FOUR_WORDS;
    int lastRoomyStart = source.length() - quick;
    for (int i = 0, at = 0; i < starts.length; i++) {
      int start = starts[i];
      int end = offsets.get(i + 1);
      if (end - at <= quick && start <= lastRoomyStart) {
        copyTwoWords(source, start, target, at);
        if (quick == FOUR_WORDS) {
          copyTwoWords(source, start + TWO_WORDS, target, at + TWO_WORDS);
        }
      } else {
        source.copyTo(start, target, at, end - at);
      }
      at = end;
    }
    Arrays.fill(target, length, target.length, (byte) 0);
    guarded.checkLease();
    return Bytes.of(target, 0, length);
  }

  private static void copyTwoWords(Bytes source, int start, byte[] target, int at) {
    Bytes.LONG.set(target, at, source.getLong(start));
    Bytes.LONG.set(target, at + Long.BYTES, source.getLong(start + Long.BYTES));
  }

  public static byte[] allocate(long length) {
    requireRoom(length);
    return new byte[(int) length];
  }

  private static void requireRoom(long length) {
    if (length > Bytes.MAX_LENGTH) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a buffer holds at most %d bytes, not %d; use smaller batches", Bytes.MAX_LENGTH, length);
    }
  }
}
