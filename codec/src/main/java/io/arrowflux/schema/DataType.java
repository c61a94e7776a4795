package io.arrowflux.schema;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a column's values are. Constants cover the types without parameters; the others are made
 * with {@code new}, and refuse impossible parameters with {@link IllegalArgumentException}.
 */
public sealed interface DataType
    permits Childless,
        DataType.ListOf,
        DataType.ListView,
        DataType.FixedSizeList,
        DataType.MapOf,
        DataType.Struct,
        DataType.Union,
        DataType.RunEndEncoded {
  /** Only nulls. */
  DataType NULL = new Null();

  /** True or false. */
  DataType BOOL = new Bool();

  /** Signed 8-bit integers. */
  Int INT8 = new Int(8, true);

  /** Signed 16-bit integers. */
  Int INT16 = new Int(16, true);

  /** Signed 32-bit integers. */
  Int INT32 = new Int(32, true);

  /** Signed 64-bit integers. */
  Int INT64 = new Int(64, true);

  /** Unsigned 8-bit integers. */
  Int UINT8 = new Int(8, false);

  /** Unsigned 16-bit integers. */
  Int UINT16 = new Int(16, false);

  /** Unsigned 32-bit integers. */
  Int UINT32 = new Int(32, false);

  /** Unsigned 64-bit integers. */
  Int UINT64 = new Int(64, false);

  /** Half-precision floating point. */
  DataType FLOAT16 = new FloatingPoint(16);

  /** Single-precision floating point. */
  DataType FLOAT32 = new FloatingPoint(32);

  /** Double-precision floating point. */
  DataType FLOAT64 = new FloatingPoint(64);

  /** Days since 1970. */
  DataType DATE32 = new Date(32);

  /** Whole days since 1970, in milliseconds. */
  DataType DATE64 = new Date(64);

  /** Text with 32-bit offsets. */
  DataType UTF8 = new Utf8(Storage.OFFSETS);

  /** Text with 64-bit offsets. */
  DataType LARGE_UTF8 = new Utf8(Storage.LARGE_OFFSETS);

  /** Text in 16-byte views. */
  DataType UTF8_VIEW = new Utf8(Storage.VIEWS);

  /** Bytes with 32-bit offsets. */
  DataType BINARY = new Binary(Storage.OFFSETS);

  /** Bytes with 64-bit offsets. */
  DataType LARGE_BINARY = new Binary(Storage.LARGE_OFFSETS);

  /** Bytes in 16-byte views. */
  DataType BINARY_VIEW = new Binary(Storage.VIEWS);

  /** Lists of nullable elements, with 32-bit offsets. */
  static ListOf listOf(DataType element) {
    return new ListOf(Field.nullable("item", element), false);
  }

  /** Maps with nullable values, and the usual names for their children. */
  static MapOf mapOf(DataType key, DataType value) {
    return new MapOf(
        Field.required(
            "entries", structOf(Field.required("key", key), Field.nullable("value", value))),
        false);
  }

  /** Structs with the given fields. */
  static Struct structOf(Field... fields) {
    return new Struct(List.of(fields));
  }

  /** Values stored once, in an unordered dictionary of their own. */
  static Dictionary dictionaryOf(Int indices, DataType values) {
    return new Dictionary(indices, values, false, Dictionary.UNSHARED);
  }

  /** Values stored once per run of equal ones. */
  static RunEndEncoded runsOf(Int runEnds, DataType values) {
    return new RunEndEncoded(Field.required("run_ends", runEnds), Field.nullable("values", values));
  }

  /** The fields nested directly in this type. A dictionary has none; its value type may. */
  List<Field> children();

  /** How text or bytes of varying length are laid out. */
  enum Storage {
    /** End to end, with 32-bit offsets. */
    OFFSETS,
    /** End to end, with 64-bit offsets. */
    LARGE_OFFSETS,
    /** In 16-byte views, which hold short values and point to long ones. */
    VIEWS;

    private String name(String type) {
      return this == LARGE_OFFSETS ? "large_" + type : this == VIEWS ? type + "_view" : type;
    }
  }

  /** Only nulls. */
  record Null() implements Childless {
    @Override
    public String toString() {
      return "null";
    }
  }

  /** True or false. */
  record Bool() implements Childless {
    @Override
    public String toString() {
      return "bool";
    }
  }

  /** Integers of 8, 16, 32 or 64 bits. */
  record Int(int bitWidth, boolean signed) implements Childless {
    /** Checks the width. */
    public Int {
      requireWidth("an integer", bitWidth, 8, 64);
    }

    @Override
    public String toString() {
      return (signed ? "int" : "uint") + bitWidth;
    }
  }

  /** IEEE 754 numbers of 16, 32 or 64 bits. */
  record FloatingPoint(int bitWidth) implements Childless {
    /** Checks the width. */
    public FloatingPoint {
      requireWidth("a floating-point number", bitWidth, 16, 64);
    }

    @Override
    public String toString() {
      return "float" + bitWidth;
    }
  }

  /** Exact numbers of {@code precision} digits, {@code scale} of them after the point. */
  record Decimal(int precision, int scale, int bitWidth) implements Childless {
    /** Checks that the width is 32, 64, 128 or 256, and holds that many digits. */
    public Decimal {
      requireWidth("a decimal", bitWidth, 32, 256);
      int mostDigits = (int) ((bitWidth - 1) * Math.log10(2));
      require(
          precision >= 1 && precision <= mostDigits,
          "a decimal" + bitWidth + " has 1 to " + mostDigits + " digits, not " + precision);
    }

    /** A decimal of 128 bits. */
    public Decimal(int precision, int scale) {
      this(precision, scale, 128);
    }

    @Override
    public String toString() {
      return "decimal" + bitWidth + "(" + precision + ", " + scale + ")";
    }
  }

  /** Dates, as days in 32 bits or as milliseconds in 64. */
  record Date(int bitWidth) implements Childless {
    /** Checks the width. */
    public Date {
      requireWidth("a date", bitWidth, 32, 64);
    }

    @Override
    public String toString() {
      return "date" + bitWidth;
    }
  }

  /** Times of day, counted from midnight. */
  record Time(TimeUnit unit) implements Childless {
    /** 32 for seconds and milliseconds, 64 for the finer units. */
    public int bitWidth() {
      return unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? 32 : 64;
    }

    @Override
    public String toString() {
      return "time" + bitWidth() + "[" + unit.symbol + "]";
    }
  }

  /** Instants counted from 1970 in UTC or, if {@code timezone} is empty, wall-clock readings. */
  record Timestamp(TimeUnit unit, String timezone) implements Childless {
    /** Refuses a null zone. A timestamp without a zone has the empty string. */
    public Timestamp {
      Objects.requireNonNull(timezone, "timezone");
    }

    /**
     * The zone, if there is one. Unlike {@link ZoneId#of}, it knows names such as EST and MST.
     *
     * @throws java.time.DateTimeException if java.time does not know the zone
     */
    public Optional<ZoneId> zone() {
      return timezone.isEmpty() ? Optional.empty() : Optional.of(Zones.parse(timezone));
    }

    /**
     * This type as it is encoded. A zone that only Java would understand is renamed: Z becomes UTC,
     * and GMT+5 becomes +05:00.
     *
     * @throws io.arrowflux.error.ArrowException if Arrow has no name for the zone
     */
    public Timestamp normalized() {
      return new Timestamp(unit, Zones.normalized(timezone));
    }

    @Override
    public String toString() {
      return "timestamp[" + unit.symbol + (timezone.isEmpty() ? "" : ", " + timezone) + "]";
    }
  }

  /** Exact lengths of time. */
  record Duration(TimeUnit unit) implements Childless {
    @Override
    public String toString() {
      return "duration[" + unit.symbol + "]";
    }
  }

  /** Lengths of time in calendar units. */
  record Interval(Unit unit) implements Childless {
    /** The parts that an interval has. */
    public enum Unit {
      /** Months. */
      YEAR_MONTH,
      /** Days and milliseconds. */
      DAY_TIME,
      /** Months, days and nanoseconds. */
      MONTH_DAY_NANO
    }

    @Override
    public String toString() {
      return "interval[" + unit.name().toLowerCase(Locale.ROOT) + "]";
    }
  }

  /** Text. */
  record Utf8(Storage storage) implements Childless {
    @Override
    public String toString() {
      return storage.name("utf8");
    }
  }

  /** Bytes of any length. */
  record Binary(Storage storage) implements Childless {
    @Override
    public String toString() {
      return storage.name("binary");
    }
  }

  /** Bytes of one length. */
  record FixedSizeBinary(int byteWidth) implements Childless {
    /** Checks the width. */
    public FixedSizeBinary {
      require(byteWidth >= 0, "a value cannot have " + byteWidth + " bytes");
    }

    @Override
    public String toString() {
      return "fixed_size_binary[" + byteWidth + "]";
    }
  }

  /** Lists that lie end to end, with 64-bit offsets if {@code large}. */
  record ListOf(Field element, boolean large) implements DataType {
    @Override
    public List<Field> children() {
      return List.of(element);
    }

    @Override
    public String toString() {
      return nested(large ? "large_list" : "list", children());
    }
  }

  /** Lists that lie in any order and may overlap, with 64-bit offsets if {@code large}. */
  record ListView(Field element, boolean large) implements DataType {
    @Override
    public List<Field> children() {
      return List.of(element);
    }

    @Override
    public String toString() {
      return nested(large ? "large_list_view" : "list_view", children());
    }
  }

  /** Lists of one length. */
  record FixedSizeList(Field element, int size) implements DataType {
    /** Checks the size. */
    public FixedSizeList {
      require(size >= 0, "a list cannot have " + size + " elements");
    }

    @Override
    public List<Field> children() {
      return List.of(element);
    }

    @Override
    public String toString() {
      return nested("fixed_size_list", children()) + "[" + size + "]";
    }
  }

  /** Maps, stored as lists of {@code entries}: structs of a key and a value, under any names. */
  record MapOf(Field entries, boolean keysSorted) implements DataType {
    /** Checks that the entries are pairs. */
    public MapOf {
      if (!(entries.type() instanceof Struct pair && pair.children().size() == 2)) {
        throw new IllegalArgumentException(
            "a map's entries are structs of a key and a value, not " + entries.type());
      }
    }

    /** The keys' field. */
    public Field key() {
      return entries.type().children().get(0);
    }

    /** The values' field. */
    public Field value() {
      return entries.type().children().get(1);
    }

    @Override
    public List<Field> children() {
      return List.of(entries);
    }

    @Override
    public String toString() {
      return nested(keysSorted ? "sorted_map" : "map", children());
    }
  }

  /** One value for each of its children. */
  record Struct(List<Field> children) implements DataType {
    /** Copies the list. */
    public Struct {
      children = List.copyOf(children);
    }

    @Override
    public String toString() {
      return nested("struct", children);
    }
  }

  /**
   * A value of one of its children, each of which has a type id. In a sparse union every child has
   * a slot for every row; in a {@code dense} one, only for its own rows.
   */
  record Union(boolean dense, List<Field> children, List<Integer> typeIds) implements DataType {
    /** Checks that each child has its own id from 0 to 127. */
    public Union {
      children = List.copyOf(children);
      typeIds = List.copyOf(typeIds);
      require(
          typeIds.size() == children.size(),
          "a union of " + children.size() + " children has " + typeIds.size() + " type ids");
      require(
          typeIds.stream().filter(id -> id >= 0 && id <= Byte.MAX_VALUE).distinct().count()
              == typeIds.size(),
          "a union's type ids must differ and lie in 0 to 127");
    }

    /** A union whose type ids are its children's positions. */
    public Union(boolean dense, List<Field> children) {
      this(dense, children, IntStream.range(0, children.size()).boxed().toList());
    }

    @Override
    public String toString() {
      return nested(dense ? "dense_union" : "sparse_union", children) + typeIds;
    }
  }

  /** Values stored once per run, with the row at which each run ends. */
  record RunEndEncoded(Field runEnds, Field values) implements DataType {
    /** Checks that the run ends are int16, int32 or int64. */
    public RunEndEncoded {
      if (!(runEnds.type() instanceof Int ends && ends.signed() && ends.bitWidth() > 8)) {
        throw new IllegalArgumentException(
            "run ends are int16, int32 or int64, not " + runEnds.type());
      }
    }

    @Override
    public List<Field> children() {
      return List.of(runEnds, values);
    }

    @Override
    public String toString() {
      return nested("run_end_encoded", children());
    }
  }

  /**
   * Indices into a dictionary of values. Fields with the same {@code id} share one dictionary in a
   * stream. The id only affects how they are sent, so equality ignores it.
   */
  record Dictionary(Int indices, DataType values, boolean ordered, long id) implements Childless {
    /** The id of a dictionary that belongs to one field; the encoder picks a free one. */
    public static final long UNSHARED = Long.MIN_VALUE;

    /** Checks that the values are not themselves indices. */
    public Dictionary {
      require(!(values instanceof Dictionary), "a dictionary's values cannot be a dictionary");
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Dictionary that
          && indices.equals(that.indices)
          && values.equals(that.values)
          && ordered == that.ordered;
    }

    @Override
    public int hashCode() {
      return Objects.hash(indices, values, ordered);
    }

    @Override
    public String toString() {
      return (ordered ? "ordered_dictionary<" : "dictionary<") + indices + ", " + values + ">";
    }
  }

  private static String nested(String name, List<Field> children) {
    return children.stream()
        .map(Field::toString)
        .collect(Collectors.joining(", ", name + "<", ">"));
  }

  private static void requireWidth(String what, int bitWidth, int least, int most) {
    require(
        bitWidth >= least && bitWidth <= most && Integer.bitCount(bitWidth) == 1,
        what + " cannot have " + bitWidth + " bits");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
