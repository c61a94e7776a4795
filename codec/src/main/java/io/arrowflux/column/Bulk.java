package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads many rows into an array, with zeros for nulls. Values that lie as the array needs them are
 * one copy of memory; all others go through the getters, and so through their checks.
 */
final class Bulk {
  private Bulk() {}

  static long[] longs(Column column, int from, long[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof IntegerColumn plain && plain.isSigned(Long.BYTES)) {
      plain.values.copyTo(from * Long.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : column.getLong(from + i);
    }
    return target;
  }

  static int[] ints(Column column, int from, int[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof IntegerColumn plain && plain.isSigned(Integer.BYTES)) {
      plain.values.copyTo(from * Integer.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : column.getInt(from + i);
    }
    return target;
  }

  static double[] doubles(Column column, int from, double[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof FloatColumn plain && plain.width == Double.BYTES) {
      plain.values.copyTo(from * Double.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : column.getDouble(from + i);
    }
    return target;
  }

  static float[] floats(Column column, int from, float[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof FloatColumn plain && plain.width == Float.BYTES) {
      plain.values.copyTo(from * Float.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : column.floatAt(from + i);
    }
    return target;
  }

  static boolean[] booleans(Column column, int from, boolean[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof BoolColumn plain) {
      plain.bits.copyTo(from, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = false);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = !column.isNull(from + i) && column.getBoolean(from + i);
    }
    return target;
  }

  static void texts(BinaryColumn column, int from, @Nullable String[] target, int count) {
    checkRanges(column, from, target.length, 0, count);
    Utf8.decode(column.data, column.offsets.slice(from, count + 1), target, count);
    forEachInvalid(column, from, count, i -> target[i] = null);
  }

  /** The elements in a list's row, or null. */
  static <A> @Nullable A row(Column column, int row, RangeReader<A> reader) {
    if (column.isNull(row)) {
      return null;
    } else if (column instanceof IndirectColumn indirect) {
      return row(indirect.target(row), indirect.targetRow(row), reader);
    }
    if (!(column instanceof ListColumn list)) {
      throw column.cannotRead("a list");
    }
    int from = list.slotStart(row);
    int count = list.slotSize(row);
    if (mayHaveNulls(list.elements) && list.elements.slice(from, count).nullCount() > 0) {
      throw ArrowException.Kind.MISMATCH.because(
          "the list in row %d has a null element; use getList", row);
    }
    return reader.read(list.elements, from, count);
  }

  /** One bit per row, set unless {@link Column#isNull} holds. */
  static Bytes validity(Column column) {
    if (column.validity != null && !(column instanceof IndirectColumn)) {
      return column.validity.toBytes(column.length);
    }
    var bits = new BitmapBuilder();
    bits.reserve(column.length);
    if (mayHaveNulls(column)) {
      for (int row = 0; row < column.length; row++) {
        bits.append(!column.isNull(row));
      }
    } else {
      bits.appendSet(column.length);
    }
    return bits.build(Finish.SNAPSHOT).toBytes(column.length);
  }

  static Column withValidity(Column column, boolean[] valid) {
    if (valid.length != column.length) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected the validity of %d rows, found that of %d", column.length, valid.length);
    }
    if (column instanceof RunEndColumn || column instanceof UnionColumn) { // they have no bitmap
      ColumnBuilder builder = ColumnBuilder.of(column.type);
      for (int row = 0; row < valid.length; row++) {
        if (valid[row]) {
          builder.copy(column, row, row + 1);
        } else {
          builder.appendNull();
        }
      }
      return builder.build();
    }
    var bits = new BitmapBuilder();
    bits.reserve(valid.length);
    for (int row = 0; row < valid.length; row++) {
      bits.append(valid[row] && column.isValid(row));
    }
    return column.slice(0, column.length, bits.build(Finish.SNAPSHOT));
  }

  private static boolean mayHaveNulls(Column column) {
    return column.validity != null
        || column instanceof IndirectColumn
        || column.type instanceof DataType.Null;
  }

  private static void checkRanges(Column column, int from, int targetLength, int at, int count) {
    Objects.checkFromIndexSize(from, count, column.length);
    Objects.checkFromIndexSize(at, count, targetLength);
  }

  /** Gives each null's distance from {@code from}. */
  private static void forEachInvalid(Column column, int from, int count, IntConsumer action) {
    Bitmap validity = column.validity;
    for (int left = count; validity != null && left > 0; left -= Long.SIZE) {
      int done = count - left;
      long nulls = ~validity.word(from + done) & Bitmap.lowBits(left);
      for (; nulls != 0; nulls &= nulls - 1) {
        action.accept(done + Long.numberOfTrailingZeros(nulls));
      }
    }
  }

  interface RangeReader<A> {
    A read(Column column, int from, int count);
  }
}
