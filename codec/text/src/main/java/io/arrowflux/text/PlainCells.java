package io.arrowflux.text;

import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Digits;
import io.arrowflux.value.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * Appends the commonest cells of one column straight from their bytes: texts, and short numbers
 * with no sign.
 */
final class PlainCells {
  private final BinaryLayout.@Nullable Builder texts;
  private final FixedLayout.@Nullable Builder numbers;
  private final boolean real;
  private final long greatest;
  private final char mark;

  PlainCells(Cell cell, LayoutBuilder target) {
    real = cell.type().equals(DataType.FLOAT64);
    greatest = cell.type() instanceof DataType.Int whole ? Numbers.greatest(whole) : -1;
    texts =
        cell.type() instanceof DataType.Utf8 && target instanceof BinaryLayout.Builder builder
            ? builder
            : null;
    numbers =
        (real || greatest > 0) && target instanceof FixedLayout.Builder builder ? builder : null;
    mark = cell.mark();
  }

  /**
   * Returns false, and adds nothing, for a cell that is left to {@link Cell}. The bytes are valid
   * UTF-8.
   */
  boolean append(byte[] text, int from, int size) {
    if (size == 0 || from > text.length - Long.BYTES) {
      return false;
    }
    long word = Bytes.longAt(text, from);
    if ((word & 0xff) <= ' ') {
      return false;
    } else if (texts == null) {
      return numbers != null && size <= Long.BYTES && appendNumber(numbers, word, size);
    } else if (size <= Long.BYTES) {
      texts.addStartOf(word, size);
    } else {
      texts.addBytes(Bytes.of(text).slice(from, size));
    }
    return true;
  }

  private boolean appendNumber(FixedLayout.Builder target, long word, int size) {
    int whole =
        real
            ? Math.min(size, Long.numberOfTrailingZeros(Words.matches(word, mark)) / Byte.SIZE)
            : size;
    int scale = Math.max(0, size - whole - 1);
    long beforeMark = whole == size ? -1 : (1L << (whole * Byte.SIZE)) - 1;
    boolean padded = (word & 0xff) == '0' && whole > 1;
    long digits =
        whole == 0 || padded
            ? -1
            : Digits.ofWord(
                (word & beforeMark) | ((word >>> Byte.SIZE) & ~beforeMark), whole + scale);
    if (digits < 0 || (!real && digits > greatest)) {
      return false;
    }
    target.appendBits(real ? Double.doubleToRawLongBits(Digits.scaled(digits, scale)) : digits);
    return true;
  }
}
