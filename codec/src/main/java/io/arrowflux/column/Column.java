package io.arrowflux.column;

import io.arrowflux.compute.Cast;
import io.arrowflux.compute.Scalars;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.BinaryLayout;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.layout.ListLayout;
import io.arrowflux.layout.RunEndLayout;
import io.arrowflux.layout.StructLayout;
import io.arrowflux.layout.UnionLayout;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.BitmapBuilder;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.Finish;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field. A column is immutable and safe to share between threads; there is
 * nothing to close.
 *
 * <p>The getters work whatever the layout: {@link #getString} reads plain, large, view, dictionary
 * and run-end encoded text alike. Primitive getters do not box, and refuse a null row; the others
 * return null for it. A getter that does not suit the type throws {@link ArrowException}.
 *
 * <pre>{@code
 * Column qty = batch.column("qty");
 * long total = 0;
 * for (int row = 0; row < qty.length(); row++) {
 *   total += qty.isNull(row) ? 0 : qty.getLong(row);
 * }
 * }</pre>
 *
 * <p>Many rows are read at once by {@link #toLongArray}, {@link #copyTo(int, long[], int, int)} and
 * their kin, which give 0 for a null, or in place through {@link #valuesBuffer}.
 *
 * <p>To walk nested values without boxing, cast to {@link ListColumn}, {@link StructColumn}, {@link
 * UnionColumn}, {@link DictionaryColumn} or {@link RunEndColumn}.
 */
public sealed class Column
    permits ListColumn, StructColumn, DictionaryColumn, RunEndColumn, UnionColumn, NumberColumn {
  private static final int MOST_VALUES_SHOWN = 20;
  final Layout layout;
  private final int length;
  private final boolean hasOwnNulls;

  /**
   * Cached, so that all columns that use this column as their dictionary share one Dictionary
   * object.
   */
  private volatile @Nullable Dictionary asDictionary;

  Column(Layout layout) {
    this.layout = layout;
    length = layout.length;
    hasOwnNulls = layout.hasOwnNulls();
  }

  /** The column, of the class that suits its layout. */
  static Column over(Layout layout) {
    if (layout instanceof FixedLayout fixed) {
      return NumberColumn.over(fixed);
    } else if (layout instanceof ListLayout lists) {
      return new ListColumn(lists);
    } else if (layout instanceof StructLayout struct) {
      return new StructColumn(struct);
    } else if (layout instanceof DictionaryLayout encoded) {
      return new DictionaryColumn(encoded);
    } else if (layout instanceof RunEndLayout runs) {
      return new RunEndColumn(runs);
    }
    return layout instanceof UnionLayout union ? new UnionColumn(union) : new Column(layout);
  }

  /** The column of a dictionary's values, which gives that same dictionary back. */
  static Column over(Dictionary dictionary) {
    var values = (Column) dictionary.face(() -> over(dictionary.values()));
    values.asDictionary = dictionary;
    return values;
  }

  /** A column of the given natural values; see {@link ColumnBuilder#append}. */
  public static Column of(DataType type, @Nullable Object... values) {
    ColumnBuilder builder = ColumnBuilder.of(type);
    for (Object value : values) {
      builder.append(value);
    }
    return builder.build();
  }

  /** A column of int64 with a copy of the values. */
  public static Column ofLongs(long... values) {
    return ColumnBuilder.of(DataType.INT64).appendLongs(values, 0, values.length).build();
  }

  /** A column of int32 with a copy of the values. */
  public static Column ofInts(int... values) {
    return ColumnBuilder.of(DataType.INT32).appendInts(values, 0, values.length).build();
  }

  /** A column of float64 with a copy of the values. */
  public static Column ofDoubles(double... values) {
    return ColumnBuilder.of(DataType.FLOAT64).appendDoubles(values, 0, values.length).build();
  }

  /** A column of float32 with a copy of the values. */
  public static Column ofFloats(float... values) {
    return ColumnBuilder.of(DataType.FLOAT32).appendFloats(values, 0, values.length).build();
  }

  /** A column of bool with a copy of the values. */
  public static Column ofBooleans(boolean... values) {
    return ColumnBuilder.of(DataType.BOOL).appendBooleans(values, 0, values.length).build();
  }

  /** What the values are. */
  public final DataType type() {
    return layout.type;
  }

  /** The number of rows. */
  public final int length() {
    return length;
  }

  /** Whether a row has no value. */
  public boolean isNull(int row) {
    Objects.checkIndex(row, length);
    return hasOwnNulls ? !layout.isValid(row) : layout.isNull(row);
  }

  /** Counts the rows for which {@link #isNull} holds. */
  public final int nullCount() {
    return layout.nullCount();
  }

  /** A boolean. */
  public final boolean getBoolean(int row) {
    return Primitives.getBoolean(layout, Objects.checkIndex(row, length));
  }

  /** As {@link #getLong}, for a value that fits an int. */
  public int getInt(int row) {
    return Primitives.toInt(getLong(row), row);
  }

  /** An integer that fits a long, or how many units a date, time, timestamp or duration counts. */
  public long getLong(int row) {
    return Primitives.getLong(layout, Objects.checkIndex(row, length));
  }

  /** The 64 bits of an unsigned integer, for use with {@link Long#toUnsignedString} and its kin. */
  public final long getUnsignedLong(int row) {
    return Primitives.getUnsignedLong(layout, Objects.checkIndex(row, length));
  }

  /** A floating-point number of any width. */
  public double getDouble(int row) {
    return Primitives.getDouble(layout, Objects.checkIndex(row, length));
  }

  /**
   * Text.
   *
   * @throws ArrowException if the bytes are not UTF-8. {@link #getBytes} gives them as they are
   */
  public final @Nullable String getString(int row) {
    if (isNull(row)) {
      return null;
    }
    return layout.type instanceof DataType.Utf8
        ? Scalars.text(layout, row)
        : get(row, String.class);
  }

  /** A copy of a binary value, or of a text's UTF-8. */
  public final byte @Nullable [] getBytes(int row) {
    if (layout instanceof BinaryLayout plain && plain.isValid(Objects.checkIndex(row, length))) {
      int start = plain.offsets.get(row);
      return plain.data.toArray(start, plain.offsets.get(row + 1) - start);
    }
    return isNull(row) ? null : layout.bytesOf(row).toArray();
  }

  /** How many bytes {@link #getBytes} would give; 0 for a null. */
  public final int byteLength(int row) {
    return isNull(row) ? 0 : layout.bytesOf(row).length();
  }

  /**
   * Copies what {@link #getBytes} would give to {@code target[at]} and after.
   *
   * @return the number of bytes; 0 for a null
   */
  public final int copyBytes(int row, byte[] target, int at) {
    Bytes value = isNull(row) ? Bytes.EMPTY : layout.bytesOf(row);
    value.copyTo(
        0, target, Objects.checkFromIndexSize(at, value.length(), target.length), value.length());
    return value.length();
  }

  /** A read-only, little-endian view of what {@link #getBytes} would give, or null. */
  public final @Nullable ByteBuffer getByteBuffer(int row) {
    return isNull(row) ? null : view(layout.bytesOf(row));
  }

  /**
   * The elements of a list of float16 or float32, such as an embedding, or null. To fill an array
   * of your own, see {@link ListColumn}.
   *
   * @throws ArrowException if an element is null
   */
  public final float @Nullable [] getFloats(int row) {
    return Bulk.row(
        layout,
        Objects.checkIndex(row, length),
        (elements, from, count) -> Bulk.floats(elements, from, new float[count], 0, count));
  }

  /** As {@link #getFloats}, for elements that {@link #getDouble} reads. */
  public final double @Nullable [] getDoubles(int row) {
    return Bulk.row(
        layout,
        Objects.checkIndex(row, length),
        (elements, from, count) -> Bulk.doubles(elements, from, new double[count], 0, count));
  }

  /** As {@link #getFloats}, for elements that {@link #getLong} reads. */
  public final long @Nullable [] getLongs(int row) {
    return Bulk.row(
        layout,
        Objects.checkIndex(row, length),
        (elements, from, count) -> Bulk.longs(elements, from, new long[count], 0, count));
  }

  /** As {@link #getFloats}, for elements that {@link #getInt} reads. */
  public final int @Nullable [] getInts(int row) {
    return Bulk.row(
        layout,
        Objects.checkIndex(row, length),
        (elements, from, count) -> Bulk.ints(elements, from, new int[count], 0, count));
  }

  /** The elements of a list, as natural values. */
  public final @Nullable List<?> getList(int row) {
    return get(row, List.class);
  }

  /** A map, or a struct by its fields' names, as natural values. */
  public final @Nullable Map<?, ?> getMap(int row) {
    return get(row, Map.class);
  }

  /** The natural value, which must be of the given class: {@code get(row, Instant.class)}. */
  public final <T> @Nullable T get(int row, Class<T> naturalClass) {
    Object value = get(row);
    if (value != null && !naturalClass.isInstance(value)) {
      throw layout.cannotRead(naturalClass.getSimpleName());
    }
    return naturalClass.cast(value);
  }

  /**
   * The natural Java value of a row, or null.
   *
   * <table>
   *   <caption>Natural values</caption>
   *   <tr><th>type<th>class
   *   <tr><td>bool<td>Boolean
   *   <tr><td>int8 to int32, uint8, uint16<td>Integer
   *   <tr><td>int64, uint32<td>Long
   *   <tr><td>uint64<td>BigInteger
   *   <tr><td>float16, float32<td>Float
   *   <tr><td>float64<td>Double
   *   <tr><td>decimal<td>BigDecimal
   *   <tr><td>date, time, duration<td>LocalDate, LocalTime, Duration
   *   <tr><td>timestamp<td>Instant, or LocalDateTime if the type has no time zone
   *   <tr><td>interval<td>{@link CalendarInterval}
   *   <tr><td>text, binary<td>String, byte[]
   *   <tr><td>any list<td>List
   *   <tr><td>map, struct<td>Map, in order; of equal keys the last counts
   *   <tr><td>dictionary, run-end encoded, union<td>that of the value referred to
   * </table>
   *
   * @throws ArrowException if java.time cannot hold the value
   */
  public final @Nullable Object get(int row) {
    return Naturals.get(layout, Objects.checkIndex(row, length));
  }

  /**
   * Copies {@code count} rows, from row {@code from} on, to {@code target[at]} and after. Each is
   * what {@link #getLong} gives, or 0 if the row is null.
   */
  public final void copyTo(int from, long[] target, int at, int count) {
    Bulk.longs(layout, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, with what {@link #getInt} gives. */
  public final void copyTo(int from, int[] target, int at, int count) {
    Bulk.ints(layout, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, with what {@link #getDouble} gives. */
  public final void copyTo(int from, double[] target, int at, int count) {
    Bulk.doubles(layout, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, for float16 and float32. */
  public final void copyTo(int from, float[] target, int at, int count) {
    Bulk.floats(layout, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, with what {@link #getBoolean} gives, or false. */
  public final void copyTo(int from, boolean[] target, int at, int count) {
    Bulk.booleans(layout, from, target, at, count);
  }

  /** All rows, as {@link #copyTo(int, long[], int, int)} gives them. */
  public final long[] toLongArray() {
    return Bulk.longs(layout, 0, new long[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, int[], int, int)} gives them. */
  public final int[] toIntArray() {
    return Bulk.ints(layout, 0, new int[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, double[], int, int)} gives them. */
  public final double[] toDoubleArray() {
    return Bulk.doubles(layout, 0, new double[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, float[], int, int)} gives them. */
  public final float[] toFloatArray() {
    return Bulk.floats(layout, 0, new float[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, boolean[], int, int)} gives them. */
  public final boolean[] toBooleanArray() {
    return Bulk.booleans(layout, 0, new boolean[length], 0, length);
  }

  /** For each row, whether it has a value: the opposite of {@link #isNull}. */
  public final boolean[] toValidityArray() {
    var valid = new boolean[length];
    new Bitmap(Bulk.validity(layout)).copyTo(0, valid, 0, length);
    return valid;
  }

  /**
   * A read-only, little-endian view of a fixed-width column's values, or of a boolean one's bits.
   * It starts at row 0, and what it holds for a null row means nothing. Memory that a decoder
   * reuses is copied, here and in the other views.
   */
  public final ByteBuffer valuesBuffer() {
    return view(layout.valuesOnly());
  }

  /** A read-only view of one bit per row, lowest first, which is set if the row has a value. */
  public final ByteBuffer validityBuffer() {
    return view(Bulk.validity(layout));
  }

  /**
   * This column, with a null in each row for which {@code valid} is false.
   *
   * @throws ArrowException if the array has another length
   */
  public final Column withValidity(boolean[] valid) {
    if (valid.length != length) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected the validity of %d rows, found that of %d", length, valid.length);
    }
    var bits = new BitmapBuilder();
    bits.append(valid, 0, length);
    return over(Take.masked(layout, bits.build(Finish.SNAPSHOT)));
  }

  /**
   * The same values as another type: in another layout, width, scale or unit, or to or from text.
   * Structs are matched by name. A column that already fits is not copied.
   *
   * @throws ArrowException if the types can never convert, or naming the first value that would
   *     change
   */
  public final Column cast(DataType target) {
    return cast(target, RoundingMode.UNNECESSARY);
  }

  /**
   * As {@link #cast(DataType)}, but digits that the target cannot hold are rounded away. For dates
   * and timestamps, {@code DOWN} always means earlier. A value out of range is still an error.
   */
  public final Column cast(DataType target, RoundingMode rounding) {
    return with(new Cast(layout.type, Field.nullable("", target), rounding).apply(layout, 0));
  }

  /** A read-only view of all rows as natural values. */
  public final List<@Nullable Object> asList() {
    return new ValueList(layout, 0, length);
  }

  /**
   * {@code count} rows from {@code from} on. They share this column's memory, and keep it alive.
   */
  public final Column slice(int from, int count) {
    return with(layout.slice(from, count));
  }

  /**
   * About how many bytes these rows and their whole dictionaries take in a stream, without padding.
   */
  public final long byteSize() {
    return layout.ownBytes() + Dictionary.bytesIn(List.of(layout));
  }

  /** Whether the other column has the same type and the same values, bit for bit. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Column that && layout.equals(that.layout);
  }

  @Override
  public final int hashCode() {
    return layout.hashCode();
  }

  @Override
  public final String toString() {
    var text =
        new StringJoiner(", ", layout.type + " [", length > MOST_VALUES_SHOWN ? ", ...]" : "]");
    for (int row = 0; row < Math.min(length, MOST_VALUES_SHOWN); row++) {
      try {
        text.add(
            get(row) instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : String.valueOf(get(row)));
      } catch (ArrowException outOfRange) {
        text.add("?");
      }
    }
    return text.toString();
  }

  final Dictionary asDictionary() {
    Dictionary known = asDictionary;
    if (known == null) {
      known = new Dictionary(layout);
      var unused = known.face(() -> this);
      asDictionary = known;
    }
    return known;
  }

  @SuppressWarnings("ReferenceEquality") // kernels return the layout itself if nothing changes
  private Column with(Layout other) {
    return other == layout ? this : over(other);
  }

  private static ByteBuffer view(Bytes bytes) {
    return bytes.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
