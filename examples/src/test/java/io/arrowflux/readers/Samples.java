package io.arrowflux.readers;

import static io.arrowflux.schema.DataType.INT16;
import static io.arrowflux.schema.DataType.INT32;
import static io.arrowflux.schema.DataType.INT64;
import static io.arrowflux.schema.DataType.UTF8;
import static java.util.Arrays.asList;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.column.DictionaryColumn;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.UnionColumn.Variant;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.DataType.Interval;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** A sample of every type that can be written, and of each way that a dictionary can change. */
final class Samples {
  private static final Field ITEM = Field.nullable("item", INT32);
  private static final DataType.Dictionary WORDS = DataType.dictionaryOf(INT32, UTF8);
  private static final List<DataType.Int> INTEGERS =
      List.of(
          DataType.INT8,
          INT16,
          INT32,
          INT64,
          DataType.UINT8,
          DataType.UINT16,
          DataType.UINT32,
          DataType.UINT64);

  private final List<Sample> all = new ArrayList<>();

  private Samples() {}

  static List<Sample> all() {
    var samples = new Samples();
    samples.numbers();
    samples.times();
    samples.texts();
    samples.nested();
    samples.extensions();
    samples.dictionaries();
    samples.empties();
    return samples.all;
  }

  private void numbers() {
    add("null", DataType.NULL, null, null);
    add("bool", DataType.BOOL, true, null, false);
    for (DataType.Int type : INTEGERS) {
      BigInteger limit = BigInteger.ONE.shiftLeft(type.bitWidth() - (type.signed() ? 1 : 0));
      Object least = type.signed() ? limit.negate() : 0;
      add(type.toString(), type, least, null, limit.subtract(BigInteger.ONE));
    }
    add("float16", DataType.FLOAT16, 1.5f, null, -1024f);
    add("float32", DataType.FLOAT32, 1.5f, null, -0.125f);
    add("float64", DataType.FLOAT64, 0.1, null, -123456.789);
    Map.of(32, 9, 64, 18, 128, 38, 256, 76)
        .forEach(
            (bits, digits) ->
                add(
                    "decimal" + bits,
                    new DataType.Decimal(digits, 2, bits),
                    new BigDecimal("-12.34"),
                    null,
                    new BigDecimal("9".repeat(digits - 2) + ".01")));
    all.add(
        unshrinkable("decimal128-one-row", new DataType.Decimal(12, 2), new BigDecimal("1.23")));
  }

  private void times() {
    add("date32", DataType.DATE32, LocalDate.of(2024, 2, 29), null, LocalDate.of(1969, 7, 20));
    add("date64", DataType.DATE64, LocalDate.of(2024, 2, 29), null, LocalDate.of(1969, 7, 20));
    Instant instant = Instant.parse("2024-02-29T12:34:56Z");
    for (TimeUnit unit : TimeUnit.values()) {
      String suffix = "-" + unit.name().toLowerCase(Locale.ROOT);
      add("time" + suffix, new DataType.Time(unit), LocalTime.of(23, 59, 58), null);
      add("duration" + suffix, new DataType.Duration(unit), Duration.ofSeconds(-90), null);
      var local = LocalDateTime.parse("1969-07-20T20:17:40");
      add("timestamp" + suffix, new DataType.Timestamp(unit, ""), local, null);
    }
    for (String zone :
        List.of("UTC", "Europe/Paris", "+05:30", "-08:00", "Z", "GMT+5", "UTC+01:00", "EST")) {
      var type = new DataType.Timestamp(TimeUnit.MICROSECOND, zone);
      add("zone-" + zone.replaceAll("[/:]", "_"), type, instant, null);
    }
    add("interval-months", new Interval(Interval.Unit.YEAR_MONTH), interval(14, 0, 0), null);
    add("interval-days", new Interval(Interval.Unit.DAY_TIME), interval(0, 3, 5_000_000), null);
    add("interval-nanos", new Interval(Interval.Unit.MONTH_DAY_NANO), interval(14, 3, 5), null);
  }

  private void texts() {
    for (DataType type : List.of(UTF8, DataType.LARGE_UTF8, DataType.UTF8_VIEW)) {
      add(type.toString(), type, "é", null, "", "more than twelve bytes: 🏹");
    }
    for (DataType type : List.of(DataType.BINARY, DataType.LARGE_BINARY, DataType.BINARY_VIEW)) {
      add(type.toString(), type, new byte[] {0, -1}, null, new byte[0], counting(20));
    }
    add("fixed_size_binary", new DataType.FixedSizeBinary(3), counting(3), null);
  }

  private void nested() {
    Object[] lists = {asList(1, null, 3), null, List.of(), List.of(4)};
    add("list", new DataType.ListOf(ITEM, false), lists);
    add("large_list", new DataType.ListOf(ITEM, true), lists);
    add("list_view", new DataType.ListView(ITEM, false), lists);
    add("large_list_view", new DataType.ListView(ITEM, true), lists);
    add("fixed_size_list", new DataType.FixedSizeList(ITEM, 2), asList(1, null), null);
    add("map", DataType.mapOf(UTF8, INT32), pair(1, null), null, Map.of());
    var lax = DataType.structOf(Field.nullable("key", UTF8), Field.nullable("value", INT32));
    add("map-of-nullables", new DataType.MapOf(Field.nullable("entries", lax), false), pair(1, 2));
    List<Field> both = List.of(Field.nullable("a", INT32), Field.nullable("b", UTF8));
    var struct = new DataType.Struct(both);
    add("struct", struct, pair(1, "x"), null, pair(null, "y"));
    add("list-of-structs", DataType.listOf(struct), asList(pair(1, "x"), null), null);
    Object[] variants = {new Variant(0, 7), new Variant(1, "x"), null};
    add("union-dense", new DataType.Union(true, both, List.of(5, 2)), variants);
    add("union-sparse", new DataType.Union(false, both, List.of(5, 2)), variants);
    for (DataType.Int ends : List.of(INT16, INT32, INT64)) {
      add("runs-" + ends, DataType.runsOf(ends, UTF8), "a", "a", null, "b");
    }
  }

  private void extensions() {
    extension("uuid", new DataType.FixedSizeBinary(16), "", counting(16));
    extension("json", UTF8, "", "{\"a\":1}");
    extension("bool8", DataType.INT8, "", 1);
    var tensor = new DataType.FixedSizeList(ITEM, 4);
    extension("fixed_shape_tensor", tensor, "{\"shape\":[2,2]}", List.of(1, 2, 3, 4));
  }

  private void dictionaries() {
    for (DataType.Int indices : INTEGERS) {
      add("dictionary-" + indices, DataType.dictionaryOf(indices, UTF8), "b", null, "a", "b");
    }
    add("dictionary-of-numbers", DataType.dictionaryOf(INT32, INT64), 7, null, -7);
    add("dictionary-in-list", DataType.listOf(WORDS), asList("b", null, "a"), null);
    var lists = DataType.dictionaryOf(INT32, DataType.listOf(WORDS));
    add("dictionary-in-dictionary", lists, List.of("b", "a"), null, List.of("a"));
    var shared = new DataType.Dictionary(INT32, UTF8, false, 7);
    var twice = DataType.structOf(Field.nullable("a", shared), Field.nullable("b", shared));
    add("dictionary-shared", twice, pair("x", "y"), pair("y", null));
    var ordered = new DataType.Dictionary(INT32, UTF8, true, DataType.Dictionary.UNSHARED);
    add("dictionary-ordered", ordered, "low", "high", null);
    changing("dictionary-constant", List.of("a", "b"), List.of("a", "b"));
    changing("dictionary-growing", List.of("a", "b"), List.of("a", "b", "c"));
    changing("dictionary-replaced", List.of("a", "b"), List.of("c", "a"));
    changing("dictionary-empty-at-first", List.of(), List.of("a", "b"));
  }

  private void empties() {
    for (DataType type : List.of(UTF8, WORDS)) {
      String prefix = type.equals(WORDS) ? "dictionary-" : "";
      Schema schema = Schema.of(Field.nullable("v", type));
      List<RecordBatch> noRows = List.of(Sample.batch(schema, List.of()));
      all.add(new Sample(prefix + "no-rows", schema, noRows, List.of()));
      all.add(new Sample(prefix + "no-batches", schema, List.of(), List.of()));
    }
    add("dictionary-all-null", WORDS, null, null);
  }

  private void add(String name, DataType type, Object... values) {
    all.add(Sample.of(name, type, values));
  }

  private void extension(String name, DataType storage, String parameters, Object value) {
    Metadata metadata =
        Metadata.of("ARROW:extension:name", "arrow." + name)
            .with("ARROW:extension:metadata", parameters);
    Field field = Field.nullable("v", storage).withMetadata(metadata);
    all.add(Sample.of("extension-" + name, field, value, null));
  }

  /** Two batches, each of which uses all of its dictionary, from the last value to the first. */
  private void changing(String name, List<String> first, List<String> second) {
    Schema schema = Schema.of(Field.nullable("v", WORDS));
    List<RecordBatch> batches = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (List<String> words : List.of(first, second)) {
      List<Integer> indices = new ArrayList<>(IntStream.range(0, words.size()).boxed().toList());
      Collections.reverse(indices);
      indices.forEach(index -> values.add(words.get(index)));
      Column column =
          DictionaryColumn.of(
              WORDS, Column.of(INT32, indices.toArray()), Column.of(UTF8, words.toArray()));
      batches.add(RecordBatch.of(schema, column));
    }
    all.add(new Sample(name, schema, batches, values));
  }

  private static Sample unshrinkable(String name, DataType type, Object value) {
    Schema schema = Schema.of(Field.nullable("v", type));
    return new Sample(name, schema, List.of(Sample.batch(schema, List.of(value))), List.of(value));
  }

  private static CalendarInterval interval(int months, int days, long nanos) {
    return new CalendarInterval(months, days, nanos);
  }

  private static Map<String, Object> pair(Object a, Object b) {
    Map<String, Object> pair = new LinkedHashMap<>();
    pair.put("a", a);
    pair.put("b", b);
    return pair;
  }

  private static byte[] counting(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (i * 13);
    }
    return bytes;
  }
}
