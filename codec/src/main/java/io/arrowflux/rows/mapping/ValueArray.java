package io.arrowflux.rows.mapping;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.Layouts;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.memory.Utf8;
import io.arrowflux.schema.DataType;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The kind of array in which one property of many rows passes to or from its column. */
enum ValueArray {
  LONGS(long.class),
  INTS(int.class),
  DOUBLES(double.class),
  FLOATS(float.class),
  BOOLEANS(boolean.class),
  TEXTS(String.class),
  OBJECTS(Object.class);

  private static final int MOST_JOINED_BYTES = 256 << 10;

  final Class<?> element;

  ValueArray(Class<?> element) {
    this.element = element;
  }

  static ValueArray of(Slot slot) {
    Class<?> type = slot.javaType();
    if (slot.carrier() == long.class) {
      return type == long.class ? LONGS : INTS;
    } else if (slot.carrier() == double.class) {
      return type == double.class ? DOUBLES : FLOATS;
    } else if (type == boolean.class && slot.field().type().equals(DataType.BOOL)) {
      return BOOLEANS;
    }
    return slot.mapping() instanceof StringMapping ? TEXTS : OBJECTS;
  }

  /** Whether every value of a column of this type fits this kind of array without conversion. */
  boolean takesAllOf(DataType found) {
    return switch (this) {
      case LONGS -> found instanceof DataType.Int && !found.equals(DataType.UINT64);
      case INTS -> found.equals(DataType.INT32);
      case DOUBLES -> found instanceof DataType.FloatingPoint;
      case FLOATS -> found.equals(DataType.FLOAT32);
      case BOOLEANS -> found instanceof DataType.Bool;
      case TEXTS -> found instanceof DataType.Utf8 text && text.storage() != DataType.Storage.VIEWS;
      case OBJECTS -> false;
    };
  }

  Object create(int length) {
    return Array.newInstance(element, length);
  }

  /** Fills the start of an array from a column whose type it {@link #takesAllOf}. */
  void read(Column column, int from, Object array, int count) {
    switch (this) {
      case LONGS -> column.copyTo(from, (long[]) array, 0, count);
      case INTS -> column.copyTo(from, (int[]) array, 0, count);
      case DOUBLES -> column.copyTo(from, (double[]) array, 0, count);
      case FLOATS -> column.copyTo(from, (float[]) array, 0, count);
      case BOOLEANS -> column.copyTo(from, (boolean[]) array, 0, count);
      case TEXTS -> readTexts((BinaryLayout) Layouts.of(column), from, (String[]) array, count);
      case OBJECTS -> throw new IllegalStateException("objects are read row by row");
    }
  }

  /**
   * Appends an array, and returns the bytes that {@link Slot#append} would count. Once those reach
   * {@code most}, it may leave values out.
   */
  long append(Slot slot, ColumnBuilder column, Object array, int count, long most) {
    switch (this) {
      case LONGS -> column.appendLongs((long[]) array, 0, count);
      case INTS -> column.appendInts((int[]) array, 0, count);
      case DOUBLES -> column.appendDoubles((double[]) array, 0, count);
      case FLOATS -> column.appendFloats((float[]) array, 0, count);
      case BOOLEANS -> column.appendBooleans((boolean[]) array, 0, count);
      case TEXTS -> {
        return appendTexts(slot, column, (String[]) array, most);
      }
      case OBJECTS -> {
        return appendObjects(slot, column, (Object[]) array, most);
      }
    }
    return (long) count * (this == BOOLEANS ? 1 : Long.BYTES);
  }

  /**
   * Measures the strings first, which also loads them into the cache. In a loop this short, the
   * cache misses overlap.
   */
  private static long appendTexts(
      Slot slot, ColumnBuilder column, @Nullable String[] texts, long most) {
    long bytes = 0;
    for (String text : texts) {
      bytes += text == null ? Long.BYTES : StringMapping.bytesOf(text);
    }
    if (bytes > MOST_JOINED_BYTES) {
      return appendObjects(slot, column, texts, most);
    }
    int chars = (int) bytes - Integer.BYTES * texts.length;
    return ((BinaryLayout.Builder) Layouts.of(column)).appendAscii(texts, chars)
        ? bytes
        : appendObjects(slot, column, texts, most);
  }

  private static long appendObjects(
      Slot slot, ColumnBuilder column, @Nullable Object[] values, long most) {
    long bytes = 0;
    for (int i = 0; i < values.length && bytes < most; i++) {
      bytes += slot.append(column, values[i]);
    }
    return bytes;
  }

  private static void readTexts(
      BinaryLayout column, int from, @Nullable String[] texts, int count) {
    Utf8.decode(column.data, column.offsets.slice(from, count + 1), texts, count);
    if (column.validity != null) {
      column.validity.forEachClear(from, count, i -> texts[i] = null);
    }
  }
}
