package io.arrowflux.column;

import io.arrowflux.column.internal.BufferSink;
import io.arrowflux.column.internal.ColumnAccess;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.memory.BytesBuilder;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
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
public abstract sealed class Column
    permits NullColumn,
        BoolColumn,
        FixedWidthColumn,
        BinaryColumn,
        ViewColumn,
        ListColumn,
        StructColumn,
        IndirectColumn {
  private static final int MOST_VALUES_SHOWN = 20;

  static {
    ColumnAccess.install(new PackageAccess());
  }

  final DataType type;
  final int length;

  /** Null if the layout has none, or no row is null. */
  final @Nullable Bitmap validity;

  Column(DataType type, int length, @Nullable Bitmap validity) {
    this.type = type;
    this.length = length;
    this.validity = validity;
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
    return type;
  }

  /** The number of rows. */
  public final int length() {
    return length;
  }

  /** Whether a row has no value. */
  public boolean isNull(int row) {
    return !isValid(Objects.checkIndex(row, length));
  }

  /** Counts the rows for which {@link #isNull} holds. */
  public int nullCount() {
    return invalidCount();
  }

  /** A boolean. */
  public boolean getBoolean(int row) {
    throw cannotRead("a boolean");
  }

  /** As {@link #getLong}, for a value that fits an int. */
  public final int getInt(int row) {
    long value = getLong(row);
    if ((int) value != value) {
      throw ArrowException.Kind.MISMATCH.because("%d in row %d does not fit an int", value, row);
    }
    return (int) value;
  }

  /** An integer that fits a long, or how many units a date, time, timestamp or duration counts. */
  public long getLong(int row) {
    throw cannotRead("an integer");
  }

  /** The 64 bits of an unsigned integer, for use with {@link Long#toUnsignedString} and its kin. */
  public long getUnsignedLong(int row) {
    throw cannotRead("an unsigned integer");
  }

  /** A floating-point number of any width. */
  public double getDouble(int row) {
    throw cannotRead("a floating-point number");
  }

  /** Text. Bytes that are not UTF-8, which only strict mode refuses, become U+FFFD. */
  public final @Nullable String getString(int row) {
    return text(row);
  }

  /** A copy of a binary value, or of a text's UTF-8. */
  public byte @Nullable [] getBytes(int row) {
    return get(row, byte[].class);
  }

  /** How many bytes {@link #getBytes} would give; 0 for a null. */
  public final int byteLength(int row) {
    return isNull(row) ? 0 : bytesOf(row).length();
  }

  /**
   * Copies what {@link #getBytes} would give to {@code target[at]} and after.
   *
   * @return the number of bytes; 0 for a null
   */
  public final int copyBytes(int row, byte[] target, int at) {
    Bytes value = isNull(row) ? Bytes.EMPTY : bytesOf(row);
    value.copyTo(
        0, target, Objects.checkFromIndexSize(at, value.length(), target.length), value.length());
    return value.length();
  }

  /** A read-only, little-endian view of what {@link #getBytes} would give, or null. */
  public final @Nullable ByteBuffer getByteBuffer(int row) {
    return isNull(row) ? null : view(bytesOf(row));
  }

  /**
   * The elements of a list of float16 or float32, such as an embedding, or null. To fill an array
   * of your own, see {@link ListColumn}.
   *
   * @throws ArrowException if an element is null
   */
  public final float @Nullable [] getFloats(int row) {
    return Bulk.row(
        this,
        row,
        (elements, from, count) -> Bulk.floats(elements, from, new float[count], 0, count));
  }

  /** As {@link #getFloats}, for elements that {@link #getDouble} reads. */
  public final double @Nullable [] getDoubles(int row) {
    return Bulk.row(
        this,
        row,
        (elements, from, count) -> Bulk.doubles(elements, from, new double[count], 0, count));
  }

  /** As {@link #getFloats}, for elements that {@link #getLong} reads. */
  public final long @Nullable [] getLongs(int row) {
    return Bulk.row(
        this,
        row,
        (elements, from, count) -> Bulk.longs(elements, from, new long[count], 0, count));
  }

  /** As {@link #getFloats}, for elements that {@link #getInt} reads. */
  public final int @Nullable [] getInts(int row) {
    return Bulk.row(
        this, row, (elements, from, count) -> Bulk.ints(elements, from, new int[count], 0, count));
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
      throw cannotRead(naturalClass.getSimpleName());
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
  public @Nullable Object get(int row) {
    return isNull(row) ? null : value(row);
  }

  /**
   * Copies {@code count} rows, from row {@code from} on, to {@code target[at]} and after. Each is
   * what {@link #getLong} gives, or 0 if the row is null.
   */
  public final void copyTo(int from, long[] target, int at, int count) {
    Bulk.longs(this, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, with what {@link #getInt} gives. */
  public final void copyTo(int from, int[] target, int at, int count) {
    Bulk.ints(this, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, with what {@link #getDouble} gives. */
  public final void copyTo(int from, double[] target, int at, int count) {
    Bulk.doubles(this, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, for float16 and float32. */
  public final void copyTo(int from, float[] target, int at, int count) {
    Bulk.floats(this, from, target, at, count);
  }

  /** As {@link #copyTo(int, long[], int, int)}, with what {@link #getBoolean} gives, or false. */
  public final void copyTo(int from, boolean[] target, int at, int count) {
    Bulk.booleans(this, from, target, at, count);
  }

  /** All rows, as {@link #copyTo(int, long[], int, int)} gives them. */
  public final long[] toLongArray() {
    return Bulk.longs(this, 0, new long[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, int[], int, int)} gives them. */
  public final int[] toIntArray() {
    return Bulk.ints(this, 0, new int[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, double[], int, int)} gives them. */
  public final double[] toDoubleArray() {
    return Bulk.doubles(this, 0, new double[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, float[], int, int)} gives them. */
  public final float[] toFloatArray() {
    return Bulk.floats(this, 0, new float[length], 0, length);
  }

  /** All rows, as {@link #copyTo(int, boolean[], int, int)} gives them. */
  public final boolean[] toBooleanArray() {
    return Bulk.booleans(this, 0, new boolean[length], 0, length);
  }

  /** For each row, whether it has a value: the opposite of {@link #isNull}. */
  public final boolean[] toValidityArray() {
    return new BoolColumn(DataType.BOOL, length, null, new Bitmap(Bulk.validity(this)))
        .toBooleanArray();
  }

  /**
   * A read-only, little-endian view of a fixed-width column's values, or of a boolean one's bits.
   * It starts at row 0, and what it holds for a null row means nothing. Memory that a decoder
   * reuses is copied, here and in the other views.
   */
  public final ByteBuffer valuesBuffer() {
    return view(valuesOnly());
  }

  /** A read-only view of one bit per row, lowest first, which is set if the row has a value. */
  public final ByteBuffer validityBuffer() {
    return view(Bulk.validity(this));
  }

  /**
   * This column, with a null in each row for which {@code valid} is false.
   *
   * @throws ArrowException if the array has another length
   */
  public final Column withValidity(boolean[] valid) {
    return Bulk.withValidity(this, valid);
  }

  /**
   * The same values as another type: in another layout, width, scale or unit, or parsed from ISO
   * 8601 text. Structs are matched by name. A column that already fits is not copied.
   *
   * @throws ArrowException if the types can never convert, or naming the first value that would
   *     change
   */
  public final Column cast(DataType target) {
    return new Cast(type, Field.nullable("", target)).apply(this, 0);
  }

  /** A read-only view of all rows as natural values. */
  public final List<@Nullable Object> asList() {
    return new ValueList(this, 0, length);
  }

  /**
   * {@code count} rows from {@code from} on. They share this column's memory, and keep it alive.
   */
  public final Column slice(int from, int count) {
    Objects.checkFromIndexSize(from, count, length);
    return count == length
        ? this
        : slice(from, count, validity == null ? null : validity.from(from));
  }

  /** About how many bytes these rows take in a message, without padding and dictionaries. */
  public final long byteSize() {
    return (validity == null ? 0 : Bitmap.byteLength(length)) + valueBytes();
  }

  /** Whether the other column has the same type and the same values, bit for bit. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Column that
            && length == that.length
            && type.equals(that.type)
            && hasSameValues(that));
  }

  @Override
  public final int hashCode() {
    int hash = 31 * type.hashCode() + length;
    String previous = null;
    for (int row = 0; row < length; row = repeatsUntil(row)) {
      String key = key(row);
      hash = key.equals(previous) ? hash : 31 * hash + key.hashCode();
      previous = key;
    }
    return hash;
  }

  @Override
  public final String toString() {
    var text = new StringJoiner(", ", type + " [", length > MOST_VALUES_SHOWN ? ", ...]" : "]");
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

  /** The natural value of a row that is not null. */
  abstract Object value(int row);

  @Nullable String text(int row) {
    return get(row, String.class);
  }

  /** The text or bytes in a row that is not null. */
  Bytes bytesOf(int row) {
    throw cannotRead("bytes");
  }

  /** The number in a row that is not null, if its type is no wider than a float. */
  float floatAt(int row) {
    throw cannotRead("floats");
  }

  /** The one buffer that holds these rows' values, and no others. */
  Bytes valuesOnly() {
    throw cannotRead("one buffer of values");
  }

  abstract Column slice(int from, int count, @Nullable Bitmap slicedValidity);

  /** {@link #byteSize} without the validity bitmap. It never falls as rows are added. */
  abstract long valueBytes();

  /** Writes the node and buffers of these rows alone, then the children's. */
  abstract void write(BufferSink sink);

  /** Appends bytes that identify the value of a row that is not null, and show where they end. */
  abstract void appendValueKey(int row, BytesBuilder key);

  /** The checks that strict mode adds, on this column but not its children. */
  void checkValues() {}

  /**
   * A later row up to which this row's value is known to repeat. Some layouts hold billions of
   * equal rows in a few bytes, and comparing them must not take a step for each.
   */
  int repeatsUntil(int row) {
    return row + 1;
  }

  void appendKey(int row, BytesBuilder key) {
    key.appendByte(isValid(row) ? 1 : 0);
    if (isValid(row)) {
      appendValueKey(row, key);
    }
  }

  /** A String, because hash maps stay fast on colliding keys that they can order. */
  final String key(int row) {
    var key = new BytesBuilder();
    appendKey(row, key);
    return new String(key.snapshot().toArray(), StandardCharsets.ISO_8859_1);
  }

  final boolean isValid(int row) {
    return validity == null || validity.get(row);
  }

  final int invalidCount() {
    return validity == null ? 0 : length - validity.countSet(length);
  }

  final void requireValue(int row) {
    if (!isValid(Objects.checkIndex(row, length))) {
      throw isNullError(row);
    }
  }

  final void writeNodeAndValidity(BufferSink sink) {
    int nulls = invalidCount();
    sink.node(length, nulls);
    sink.buffer(validity == null || nulls == 0 ? Bytes.EMPTY : validity.toBytes(length));
  }

  final ArrowException cannotRead(String wanted) {
    return ArrowException.Kind.MISMATCH.because(
        "a column of %s cannot be read as %s", type, wanted);
  }

  static ArrowException isNullError(int row) {
    return ArrowException.Kind.MISMATCH.because("row %d is null; ask isNull first", row);
  }

  private static ByteBuffer view(Bytes bytes) {
    return bytes.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A quick way to find a column of this type and length equal. It need not find all. */
  boolean hasSameBuffers(Column other) {
    return false;
  }

  private boolean hasSameValues(Column other) {
    if (validity == null && other.validity == null && hasSameBuffers(other)) {
      return true;
    }
    for (int row = 0; row < length; row = Math.min(repeatsUntil(row), other.repeatsUntil(row))) {
      if (!key(row).equals(other.key(row))) {
        return false;
      }
    }
    return true;
  }
}
