package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Column} of any type, row by row. Like a StringBuilder it is for one thread, and
 * keeps its rows after {@link #build}: use a new builder for the next batch.
 *
 * <p>A value that does not suit the type, or would lose digits, is an {@link ArrowException}. An
 * append that fails adds nothing, so the builder can go on.
 *
 * <pre>{@code
 * ColumnBuilder lists = ColumnBuilder.of(DataType.listOf(DataType.INT32));
 * lists.append(List.of(1, 2));
 * lists.child(0).appendLong(3).appendLong(4); // the same without boxing
 * Column column = lists.endValue().build();
 * }</pre>
 */
public abstract class ColumnBuilder {
  final Field field;
  private int length;

  private int reservedRows;

  /** Made at the first null. It lacks the rows since the last one, which saves each a step. */
  private @Nullable BitmapBuilder validity;

  private int rowsBeforeValidity;

  ColumnBuilder(Field field) {
    this.field = field;
  }

  /** An empty builder. */
  public static ColumnBuilder of(DataType type) {
    return Layout.builder(Field.nullable("", type));
  }

  /** The number of rows so far. */
  public final int length() {
    return length;
  }

  /** Makes room for {@code rows} more rows, so that the buffers need not grow step by step. */
  public final ColumnBuilder reserve(int rows) {
    if (rows < 0) {
      throw new IllegalArgumentException("cannot reserve " + rows + " rows");
    }
    requireRoom(rows);
    reserveSlots(rows);
    reservedRows = length + rows;
    return this;
  }

  /** Appends a null, if the field allows it. */
  public final ColumnBuilder appendNull() {
    if (!field.nullable() && !(field.type() instanceof DataType.Null)) {
      throw notNullable();
    }
    int before = length;
    try {
      addNull();
    } catch (RuntimeException e) {
      throw undone(before, e);
    }
    return this;
  }

  /** Appends {@code count} nulls, if the field allows it. */
  public final ColumnBuilder appendNulls(int count) {
    return appendEach(0, count, Integer.MAX_VALUE, i -> appendNull());
  }

  /** Appends a boolean. */
  public ColumnBuilder appendBoolean(boolean value) {
    return append(value);
  }

  /** Appends an integer, or the units that a date, time, timestamp or duration counts. */
  public ColumnBuilder appendLong(long value) {
    return append(value);
  }

  /** Appends a floating-point number, rounded to the column's width. */
  public ColumnBuilder appendDouble(double value) {
    return append(value);
  }

  /** Appends a text, or a null. */
  public ColumnBuilder appendString(@Nullable String text) {
    return append(text);
  }

  /** Appends one binary value, or one text as UTF-8, from part of an array. */
  public final ColumnBuilder appendBytes(byte[] bytes, int from, int count) {
    addBytes(Bytes.of(bytes).slice(from, count));
    return this;
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendLong} would. */
  public ColumnBuilder appendLongs(long[] values, int from, int count) {
    return appendEach(from, count, values.length, i -> appendLong(values[i]));
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendLong} would. */
  public ColumnBuilder appendInts(int[] values, int from, int count) {
    return appendEach(from, count, values.length, i -> appendLong(values[i]));
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendDouble} would. */
  public ColumnBuilder appendDoubles(double[] values, int from, int count) {
    return appendEach(from, count, values.length, i -> appendDouble(values[i]));
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendDouble} would. */
  public ColumnBuilder appendFloats(float[] values, int from, int count) {
    return appendEach(from, count, values.length, i -> appendDouble(values[i]));
  }

  /**
   * Appends {@code count} values, from {@code values[from]} on, as {@link #appendBoolean} would.
   */
  public ColumnBuilder appendBooleans(boolean[] values, int from, int count) {
    return appendEach(from, count, values.length, i -> appendBoolean(values[i]));
  }

  /**
   * Appends a null or a natural value, as {@link Column#get(int)} lists them. Also taken are any
   * integer class for integers and decimals, OffsetDateTime and ZonedDateTime for a timestamp with
   * a zone, Period for an interval, any Collection or an array of long, int, double, float or
   * boolean for a list, and a List for a struct. A union takes a {@link UnionColumn.Variant}.
   */
  public final ColumnBuilder append(@Nullable Object value) {
    if (value == null) {
      return appendNull();
    }
    int before = length;
    try {
      addValue(value);
    } catch (RuntimeException e) {
      throw undone(before, e);
    }
    return this;
  }

  /** Appends {@code count} rows of a column of the same type. Dictionaries are merged. */
  public final ColumnBuilder appendRows(Column source, int from, int count) {
    Objects.checkFromIndexSize(from, count, source.length);
    if (source.type != field.type() && !source.type.equals(field.type())) {
      throw named(
          ArrowException.Kind.MISMATCH.because(
              "expected a column of %s, found %s", field.type(), source.type));
    }
    if (!field.nullable()
        && source.validity != null
        && source.slice(from, count).invalidCount() > 0) {
      throw notNullable();
    }
    int before = length;
    try {
      copy(source, from, from + count);
    } catch (RuntimeException e) {
      throw undone(before, e);
    }
    return this;
  }

  /**
   * The builder of a struct's field, of a list's elements or of a map's entries. Append one row's
   * share to each child, then call {@link #endValue}.
   */
  public ColumnBuilder child(int index) {
    throw notNested();
  }

  /** Ends the struct, list or map whose parts were appended to the children. */
  public ColumnBuilder endValue() {
    throw notNested();
  }

  /** The rows so far. Each buffer's capacity is its length rounded up to 64. */
  public final Column build() {
    return build(Finish.TRIM);
  }

  /** The rows so far. The builder can go on afterwards. */
  abstract Column build(Finish finish);

  abstract void addValue(Object value);

  /** Fills the buffers for a row whose value nobody reads. The row is not counted yet. */
  abstract void addEmptySlot();

  /** Copies the buffers of at least one row. The rows are not counted yet. */
  abstract void copySlots(Column source, int from, int to);

  abstract void reserveSlots(int rows);

  /** Cuts the buffers and children down to so many rows, whatever a failure has left in them. */
  abstract void truncateSlots(int rows);

  /** Adds a row of bytes, which are valid only during the call. */
  void addBytes(Bytes value) {
    append(value.toArray());
  }

  /** For a dictionary or runs: adds a row of a column of their values, which is not null. */
  void addEncoded(Column values, int row) {
    throw new IllegalStateException(field.type() + " is no encoding");
  }

  void addNull() {
    addEmptySlot();
    BitmapBuilder bits = validity();
    countValue();
    bits.append(false);
  }

  /** Adds the row that a child needs under its parent's null. */
  void addFiller() {
    if (field.nullable()) {
      addNull();
    } else {
      addEmptySlot();
      countValue();
    }
  }

  final void copy(Column source, int from, int to) {
    if (from == to) {
      return;
    }
    requireRoom(to - from);
    copySlots(source, from, to);
    if (source.validity != null) {
      validity().append(source.validity, from, to);
    }
    length += to - from;
  }

  /**
   * Keeps the first rows, and nothing of an unfinished one. No built column may have the others.
   */
  final void truncate(int rows) {
    truncateSlots(rows);
    length = rows;
    if (validity != null && rows > rowsBeforeValidity) {
      validity.truncate(rows);
    } else {
      validity = null;
    }
  }

  final int reservedRows() {
    return reservedRows;
  }

  /** Counts a row that is not null, once its value is in the buffers. */
  final ColumnBuilder countValue() {
    return countValues(1);
  }

  final ColumnBuilder countValues(int count) {
    requireRoom(count);
    length += count;
    return this;
  }

  final @Nullable Bitmap buildValidity(Finish finish) {
    return validity == null ? null : validity().build(finish);
  }

  final ArrowException cannotHold(Object value) {
    boolean printable =
        value instanceof Number
            || value.getClass().getPackageName().equals("java.time")
            || value instanceof CalendarInterval;
    return cannotHold(
        printable
            ? "the " + value.getClass().getSimpleName() + " " + value
            : "a " + value.getClass().getSimpleName(),
        "");
  }

  final ArrowException cannotHold(String what, String advice) {
    return named(
        ArrowException.Kind.MISMATCH.because("%s cannot hold %s%s", field.type(), what, advice));
  }

  final ArrowException named(ArrowException fault) {
    return field.name().isEmpty() ? fault : fault.inField(field.name());
  }

  /** Appends to a child, so that its error names this field too. */
  final void appendTo(ColumnBuilder child, @Nullable Object value) {
    try {
      child.append(value);
    } catch (ArrowException e) {
      throw named(e);
    }
  }

  /** Guards against a nested value that was begun and not ended. */
  static void requireLength(ColumnBuilder child, long expected) {
    if (child.length != expected) {
      throw new IllegalStateException(
          "\""
              + child.field.name()
              + "\" should have "
              + expected
              + " values by now, but has "
              + child.length);
    }
  }

  private ColumnBuilder appendEach(int from, int count, int available, IntConsumer append) {
    Objects.checkFromIndexSize(from, count, available);
    int before = length;
    try {
      for (int i = from; i < from + count; i++) {
        append.accept(i);
      }
    } catch (RuntimeException e) {
      throw undone(before, e);
    }
    return this;
  }

  private RuntimeException undone(int rowsBefore, RuntimeException failure) {
    truncate(rowsBefore);
    return failure;
  }

  private void requireRoom(int count) {
    if (count > Integer.MAX_VALUE - length) {
      throw named(
          ArrowException.Kind.LIMIT_EXCEEDED.because(
              "a column holds at most %d values", Integer.MAX_VALUE));
    }
  }

  private BitmapBuilder validity() {
    if (validity == null) {
      validity = new BitmapBuilder();
      validity.reserve(reservedRows);
      rowsBeforeValidity = length;
    }
    validity.appendSet(length - validity.length());
    return validity;
  }

  private ArrowException notNullable() {
    return named(ArrowException.Kind.MISMATCH.because("the field is not nullable"));
  }

  private ArrowException notNested() {
    return named(
        ArrowException.Kind.MISMATCH.because("%s is not a struct, list or map", field.type()));
  }
}
