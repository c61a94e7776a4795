package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.BoolLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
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
public final class ColumnBuilder {
  final LayoutBuilder layout;
  private final DataType type;
  private final ValueAppender appender;
  private final List<ColumnBuilder> children;

  // The same builder under its specific type, if it can append that kind of primitive without
  // conversion. Otherwise null.
  private final FixedLayout.@Nullable Builder integers;
  private final FixedLayout.@Nullable Builder reals;
  private final BinaryLayout.@Nullable Builder texts;

  /** The range of integers that can be appended without a further check. */
  private final long least;

  private final long greatest;

  ColumnBuilder(LayoutBuilder layout) {
    this.layout = layout;
    type = layout.field.type();
    boolean nested =
        layout instanceof StructLayout.Builder || layout instanceof ListLayout.ListBuilder;
    children =
        IntStream.range(0, nested ? type.children().size() : 0)
            .mapToObj(i -> new ColumnBuilder(layout.child(i)))
            .toList();
    appender = ValueAppender.of(layout, children);
    integers =
        FixedLayout.holdsIntegers(type) && !Counts.hasInvalidCounts(type)
            ? (FixedLayout.Builder) layout
            : null;
    reals = type instanceof DataType.FloatingPoint ? (FixedLayout.Builder) layout : null;
    texts =
        type instanceof DataType.Utf8 && layout instanceof BinaryLayout.Builder binary
            ? binary
            : null;
    DataType.Int range =
        type instanceof DataType.Int own
            ? own
            : type instanceof DataType.Date ? DataType.INT32 : DataType.INT64;
    least = Numbers.least(range);
    greatest = Numbers.greatest(range);
  }

  /** An empty builder. */
  public static ColumnBuilder of(DataType type) {
    return new ColumnBuilder(LayoutBuilder.of(type));
  }

  /** The number of rows so far. */
  public int length() {
    return layout.length();
  }

  /** Makes room for {@code rows} more rows, so that the buffers need not grow step by step. */
  public ColumnBuilder reserve(int rows) {
    layout.reserve(rows);
    return this;
  }

  /** Appends a null, if the field allows it. */
  public ColumnBuilder appendNull() {
    return append(null);
  }

  /** Appends {@code count} nulls, if the field allows it. */
  public ColumnBuilder appendNulls(int count) {
    return appendEach(0, count, Integer.MAX_VALUE, i -> appendNull());
  }

  /** Appends a boolean. */
  public ColumnBuilder appendBoolean(boolean value) {
    if (!(layout instanceof BoolLayout.Builder bools)) {
      return append(value);
    }
    bools.appendBoolean(value);
    return this;
  }

  /** Appends an integer, or the units that a date, time, timestamp or duration counts. */
  public ColumnBuilder appendLong(long value) {
    if (integers == null || value < least || value > greatest) {
      return append(value);
    }
    integers.appendBits(value);
    return this;
  }

  /**
   * Appends a number. Unlike {@link #append}, this rounds the value if the column is a float32 or a
   * float16.
   */
  public ColumnBuilder appendDouble(double value) {
    if (reals == null || reals.width != Double.BYTES) {
      return appendNarrowed(value);
    }
    reals.appendBits(Double.doubleToRawLongBits(value));
    return this;
  }

  /** Appends a text, or a null. */
  public ColumnBuilder appendString(@Nullable String text) {
    return texts != null && text != null && texts.appendAscii(text) ? this : append(text);
  }

  /** Appends one binary value, or one text as UTF-8, from part of an array. */
  public ColumnBuilder appendBytes(byte[] bytes, int from, int count) {
    return append(Bytes.of(bytes).slice(from, count));
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendLong} would. */
  public ColumnBuilder appendLongs(long[] values, int from, int count) {
    if (integers == null || least != Long.MIN_VALUE) {
      return appendEach(from, count, values.length, i -> appendLong(values[i]));
    }
    integers.values.append(values, Objects.checkFromIndexSize(from, count, values.length), count);
    return counted(count);
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendLong} would. */
  public ColumnBuilder appendInts(int[] values, int from, int count) {
    if (integers == null || least != Integer.MIN_VALUE) {
      return appendEach(from, count, values.length, i -> appendLong(values[i]));
    }
    integers.values.append(values, Objects.checkFromIndexSize(from, count, values.length), count);
    return counted(count);
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendDouble} would. */
  public ColumnBuilder appendDoubles(double[] values, int from, int count) {
    if (reals == null || reals.width != Double.BYTES) {
      return appendEach(from, count, values.length, i -> appendDouble(values[i]));
    }
    reals.values.append(values, Objects.checkFromIndexSize(from, count, values.length), count);
    return counted(count);
  }

  /** Appends {@code count} values, from {@code values[from]} on, as {@link #appendDouble} would. */
  public ColumnBuilder appendFloats(float[] values, int from, int count) {
    if (reals == null || reals.width != Float.BYTES) {
      boolean floats = LayoutKind.decoded(type) instanceof DataType.FloatingPoint;
      return appendEach(
          from,
          count,
          values.length,
          floats ? i -> appendDouble(values[i]) : i -> append(values[i]));
    }
    reals.values.append(values, Objects.checkFromIndexSize(from, count, values.length), count);
    return counted(count);
  }

  /**
   * Appends {@code count} values, from {@code values[from]} on, as {@link #appendBoolean} would.
   */
  public ColumnBuilder appendBooleans(boolean[] values, int from, int count) {
    if (!(layout instanceof BoolLayout.Builder bools)) {
      return appendEach(from, count, values.length, i -> appendBoolean(values[i]));
    }
    bools.appendBooleans(values, from, count);
    return this;
  }

  /**
   * Appends a null or a natural value, as {@link Column#get(int)} lists them. It also takes any
   * number for a number, and any java.time value or ISO 8601 text for a time, if {@link
   * Column#cast} would convert it. A list takes any Collection or an array of primitives, a struct
   * a List, and a union a {@link UnionColumn.Variant}.
   */
  public ColumnBuilder append(@Nullable Object value) {
    int before = layout.length();
    try {
      if (value == null) {
        layout.appendNull();
      } else {
        appender.append(value);
      }
    } catch (RuntimeException e) {
      throw undone(before, e);
    }
    return this;
  }

  /** Appends {@code count} rows of a column of the same type. Dictionaries are merged. */
  public ColumnBuilder appendRows(Column source, int from, int count) {
    Objects.checkFromIndexSize(from, count, source.length());
    int before = layout.length();
    try {
      layout.appendRows(source.layout, from, count);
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
    if (children.isEmpty()) {
      var unused = layout.child(index); // fails, and says why
    }
    return children.get(index);
  }

  /** Ends the struct, list or map whose parts were appended to the children. */
  public ColumnBuilder endValue() {
    layout.endValue();
    return this;
  }

  /** The rows so far. Each buffer's capacity is its length rounded up to 64. */
  public Column build() {
    return Column.over(layout.build());
  }

  private ColumnBuilder appendNarrowed(double value) {
    if (!(LayoutKind.decoded(type) instanceof DataType.FloatingPoint real)) {
      return append(value);
    }
    double rounded;
    try {
      rounded = Floats.rounded(value, real.bitWidth());
    } catch (Misfit outOfRange) {
      return append(value); // fails, and says why
    }
    if (reals == null) {
      return append(rounded);
    }
    reals.appendBits(Floats.toBits(rounded, real.bitWidth()));
    return this;
  }

  private ColumnBuilder counted(int count) {
    layout.countValues(count);
    return this;
  }

  private ColumnBuilder appendEach(int from, int count, int available, IntConsumer append) {
    Objects.checkFromIndexSize(from, count, available);
    int before = layout.length();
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
    layout.truncate(rowsBefore);
    return failure;
  }
}
