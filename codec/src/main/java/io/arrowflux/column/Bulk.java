package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.IndirectLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads many rows into an array, with zeros for nulls. Values already stored in the array's format
 * are copied in bulk; all others go through the getters, and so through their checks.
 */
final class Bulk {
  private Bulk() {}

  static long[] longs(Layout column, int from, long[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof FixedLayout plain && Primitives.isSigned(plain, Long.BYTES)) {
      plain.values.copyTo(from * Long.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : Primitives.getLong(column, from + i);
    }
    return target;
  }

  static int[] ints(Layout column, int from, int[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof FixedLayout plain && Primitives.isSigned(plain, Integer.BYTES)) {
      plain.values.copyTo(from * Integer.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] =
          column.isNull(from + i)
              ? 0
              : Primitives.toInt(Primitives.getLong(column, from + i), from + i);
    }
    return target;
  }

  static double[] doubles(Layout column, int from, double[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof FixedLayout plain && plain.type.equals(DataType.FLOAT64)) {
      plain.values.copyTo(from * Double.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : Primitives.getDouble(column, from + i);
    }
    return target;
  }

  static float[] floats(Layout column, int from, float[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof FixedLayout plain && plain.type.equals(DataType.FLOAT32)) {
      plain.values.copyTo(from * Float.BYTES, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = 0);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = column.isNull(from + i) ? 0 : Primitives.getFloat(column, from + i);
    }
    return target;
  }

  static boolean[] booleans(Layout column, int from, boolean[] target, int at, int count) {
    checkRanges(column, from, target.length, at, count);
    if (column instanceof BoolLayout plain) {
      plain.bits.copyTo(from, target, at, count);
      forEachInvalid(column, from, count, i -> target[at + i] = false);
      return target;
    }
    for (int i = 0; i < count; i++) {
      target[at + i] = !column.isNull(from + i) && Primitives.getBoolean(column, from + i);
    }
    return target;
  }

  /** The elements in a list's row, or null. */
  static <A> @Nullable A row(Layout column, int row, RangeReader<A> reader) {
    if (column.isNull(row)) {
      return null;
    } else if (column instanceof IndirectLayout indirect) {
      return row(indirect.target(row), indirect.targetRow(row), reader);
    }
    if (!(column instanceof ListLayout list)) {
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
  static Bytes validity(Layout column) {
    Bitmap present = column.presence();
    if (present == null) {
      var bits = new BitmapBuilder();
      bits.appendSet(column.length);
      present = bits.build(Finish.SNAPSHOT);
    }
    return present.toBytes(column.length);
  }

  private static boolean mayHaveNulls(Layout column) {
    return column.validity != null || !column.hasOwnNulls();
  }

  private static void checkRanges(Layout column, int from, int targetLength, int at, int count) {
    Objects.checkFromIndexSize(from, count, column.length);
    Objects.checkFromIndexSize(at, count, targetLength);
  }

  /** Reports the index of each null row, relative to {@code from}. */
  private static void forEachInvalid(Layout column, int from, int count, IntConsumer action) {
    if (column.validity != null) {
      column.validity.forEachClear(from, count, action);
    }
  }

  interface RangeReader<A> {
    A read(Layout column, int from, int count);
  }
}
