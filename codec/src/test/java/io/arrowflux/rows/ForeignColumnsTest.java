package io.arrowflux.rows;

import static io.arrowflux.schema.TimeUnit.MICROSECOND;
import static io.arrowflux.schema.TimeUnit.MILLISECOND;
import static io.arrowflux.schema.TimeUnit.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** What other producers write for the same thing. Each record's one component reads column "c". */
class ForeignColumnsTest {
  private static final Instant NOON = Instant.parse("2024-02-29T12:00:00Z");
  private static final LocalDate DAY = LocalDate.of(2024, 2, 29);
  private static final UUID ID = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");
  private static final DataType NAIVE = new DataType.Timestamp(MICROSECOND, "");
  private static final DataType INTERVAL =
      new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO);
  private static final Field NUMBER = Field.nullable("element", DataType.INT16);

  record AsByte(byte c) {}

  record AsInt(int c) {}

  record AsLong(long c) {}

  record AsBox(Integer c) {}

  record AsFloat(float c) {}

  record AsDouble(double c) {}

  record AsBoolean(boolean c) {}

  record AsChar(char c) {}

  record AsString(String c) {}

  record AsEnum(DayOfWeek c) {}

  record AsDecimal(BigDecimal c) {}

  record AsBigInteger(BigInteger c) {}

  record AsUuid(UUID c) {}

  record AsInstant(Instant c) {}

  record AsUtcInstant(@ArrowField(zone = "UTC") Instant c) {}

  record AsOffset(OffsetDateTime c) {}

  record AsDateTime(LocalDateTime c) {}

  record AsDate(LocalDate c) {}

  record AsTime(LocalTime c) {}

  record AsDuration(Duration c) {}

  record AsPeriod(Period c) {}

  record AsList(List<Long> c) {}

  record AsMap(Map<String, Long> c) {}

  record AsNested(AsInt c) {}

  record AsLists(List<List<Long>> c) {}

  static Stream<Arguments> suitable() {
    DataType pairs =
        DataType.listOf(DataType.structOf(Field.nullable("key", DataType.UTF8_VIEW), NUMBER));
    return Stream.of(
        reads(DataType.INT8, -1, new AsLong(-1)),
        reads(DataType.UINT8, 255, new AsInt(255)),
        reads(DataType.UINT32, 4_000_000_000L, new AsLong(4_000_000_000L)),
        reads(DataType.UINT64, Long.MAX_VALUE, new AsLong(Long.MAX_VALUE)),
        reads(DataType.INT64, -128, new AsByte((byte) -128)),
        reads(DataType.FLOAT64, 300.0, new AsBox(300)),
        reads(new DataType.Decimal(38, 2), 7, new AsInt(7)),
        reads(DataType.runsOf(DataType.INT16, DataType.INT16), 7, new AsInt(7)),
        reads(DataType.runsOf(DataType.INT16, DataType.INT16), null, new AsBox(null)),
        reads(DataType.dictionaryOf(DataType.UINT8, DataType.FLOAT32), 0.5, new AsDouble(0.5)),
        reads(DataType.FLOAT16, 0.5, new AsFloat(0.5f)),
        reads(DataType.FLOAT64, 0.1, new AsFloat(0.1f)),
        reads(DataType.FLOAT64, (double) 0.1f, new AsFloat(0.1f)),
        reads(DataType.FLOAT64, Double.NaN, new AsFloat(Float.NaN)),
        reads(DataType.INT64, 1L << 60, new AsDouble(0x1p60)),
        reads(new DataType.Decimal(38, 30), new BigDecimal("153.42"), new AsDouble(153.42)),
        reads(DataType.INT32, 0, new AsDouble(0)),
        reads(DataType.LARGE_UTF8, "é", new AsString("é")),
        reads(DataType.UTF8_VIEW, "longer than a view", new AsString("longer than a view")),
        reads(DataType.dictionaryOf(DataType.UINT32, DataType.UTF8_VIEW), "a", new AsString("a")),
        reads(DataType.UTF8, "MONDAY", new AsEnum(DayOfWeek.MONDAY)),
        reads(DataType.NULL, null, new AsString(null)),
        reads(DataType.NULL, null, new AsNested(null)),
        reads(
            new DataType.Decimal(9, 2, 32),
            new BigDecimal("1.5"),
            new AsDecimal(new BigDecimal("1.50"))),
        reads(DataType.FLOAT32, 0.1f, new AsDecimal(new BigDecimal("0.1"))),
        reads(DataType.UINT64, BigInteger.TWO.pow(63), new AsBigInteger(BigInteger.TWO.pow(63))),
        reads(DataType.UTF8, ID.toString().toUpperCase(Locale.ROOT), new AsUuid(ID)),
        reads(
            DataType.BINARY_VIEW,
            HexFormat.of().parseHex("00112233445566778899aabbccddeeff"),
            new AsUuid(ID)),
        reads(new DataType.Timestamp(SECOND, "Mars/Olympus"), NOON, new AsInstant(NOON)),
        reads(
            new DataType.Timestamp(MILLISECOND, "+02:00"),
            NOON,
            new AsOffset(NOON.atOffset(ZoneOffset.ofHours(2)))),
        reads(NAIVE, DAY.atTime(12, 0), new AsUtcInstant(NOON)),
        reads(DataType.UTF8, "2024-02-29T13:00+01:00", new AsInstant(NOON)),
        reads(
            new DataType.Timestamp(SECOND, "Asia/Tokyo"), NOON, new AsDateTime(DAY.atTime(21, 0))),
        reads(DataType.DATE32, DAY, new AsDateTime(DAY.atStartOfDay())),
        reads(NAIVE, DAY.atStartOfDay(), new AsDate(DAY)),
        reads(DataType.DATE64, DAY.withYear(1904), new AsDate(DAY.withYear(1904))),
        reads(DataType.UTF8, "2024-02-29", new AsDate(DAY)),
        reads(new DataType.Time(SECOND), LocalTime.NOON, new AsTime(LocalTime.NOON)),
        reads(new DataType.Duration(MILLISECOND), -1, new AsDuration(Duration.ofMillis(-1))),
        reads(
            INTERVAL,
            new CalendarInterval(0, 1, 5),
            new AsDuration(Duration.ofDays(1).plusNanos(5))),
        reads(new DataType.ListOf(NUMBER, true), List.of(1, 2), new AsList(List.of(1L, 2L))),
        reads(new DataType.ListView(NUMBER, false), List.of(1), new AsList(List.of(1L))),
        reads(new DataType.ListView(NUMBER, true), List.of(), new AsList(List.of())),
        reads(new DataType.FixedSizeList(NUMBER, 1), List.of(1), new AsList(List.of(1L))),
        reads(DataType.listOf(DataType.NULL), List.of(), new AsList(List.of())),
        reads(
            DataType.dictionaryOf(DataType.INT8, DataType.listOf(DataType.INT8)),
            List.of(1),
            new AsList(List.of(1L))),
        reads(pairs, List.of(List.of("a", 1)), new AsMap(Map.of("a", 1L))),
        reads(
            DataType.structOf(NUMBER, NUMBER.withName("c")),
            List.of(1, 2),
            new AsNested(new AsInt(2))));
  }

  @ParameterizedTest
  @MethodSource("suitable")
  void readsAnyTypeThatHoldsTheValue(Column column, Record expected) {
    assertThat(read(expected.getClass(), column)).isEqualTo(List.of(expected));
  }

  static Stream<Arguments> unsuitable() {
    DataType pairs =
        DataType.listOf(DataType.structOf(Field.nullable("key", DataType.UTF8), NUMBER));
    return Stream.of(
        refuses(DataType.INT32, null, AsInt.class, "null does not fit int; declare it as Integer"),
        refuses(DataType.NULL, null, AsBoolean.class, "null does not fit boolean"),
        refuses(DataType.FLOAT64, null, AsDouble.class, "null does not fit double"),
        refuses(DataType.UINT8, 128, AsByte.class, "128 does not fit byte"),
        refuses(DataType.INT64, 1L << 31, AsBox.class, "2147483648 does not fit Integer"),
        refuses(
            DataType.UINT64,
            BigInteger.TWO.pow(63),
            AsLong.class,
            "9223372036854775808 does not fit long"),
        refuses(DataType.FLOAT64, 0x1p63, AsLong.class, "does not fit long"),
        refuses(DataType.FLOAT64, 1.5, AsInt.class, "1.5 does not fit int"),
        refuses(DataType.FLOAT64, Double.NaN, AsBox.class, "NaN does not fit Integer"),
        refuses(DataType.FLOAT64, 0.123456789012, AsFloat.class, "does not fit float"),
        refuses(DataType.FLOAT64, 1e300, AsFloat.class, "does not fit float"),
        refuses(DataType.FLOAT64, 1e-300, AsFloat.class, "does not fit float"),
        refuses(
            DataType.INT64, (1L << 53) + 1, AsDouble.class, "9007199254740993 does not fit double"),
        refuses(DataType.FLOAT64, Double.NaN, AsDecimal.class, "NaN does not fit BigDecimal"),
        refuses(DataType.FLOAT64, 0.5, AsBigInteger.class, "0.5 does not fit BigInteger"),
        refuses(
            new DataType.Decimal(9, -2_000_000_000),
            null,
            AsBigInteger.class,
            "cannot be read as BigInteger"),
        refuses(NAIVE, 1, AsLong.class, "a column of timestamp[us] cannot be read as long"),
        refuses(DataType.BINARY, null, AsString.class, "cannot be read as String"),
        refuses(DataType.UTF8, "ab", AsChar.class, "\"ab\" does not fit char"),
        refuses(DataType.UTF8, "Mon\nday", AsEnum.class, "\"Mon\\nday\" does not fit DayOfWeek"),
        refuses(DataType.UTF8, "1-2-3-4-5", AsUuid.class, "does not fit UUID"),
        refuses(DataType.BINARY, new byte[3], AsUuid.class, "16 bytes, not 3"),
        refuses(NAIVE, null, AsInstant.class, "it has no time zone"),
        refuses(
            new DataType.Timestamp(SECOND, "Mars/Olympus"),
            null,
            AsOffset.class,
            "does not know the zone"),
        refuses(
            new DataType.Timestamp(SECOND, "UTC"),
            Instant.MAX.getEpochSecond(),
            AsOffset.class,
            "does not fit"),
        refuses(NAIVE, DAY.atTime(0, 1), AsDate.class, "2024-02-29T00:01 does not fit LocalDate"),
        refuses(INTERVAL, new CalendarInterval(1, 0, 0), AsDuration.class, "does not fit Duration"),
        refuses(INTERVAL, new CalendarInterval(1, 0, 1), AsPeriod.class, "does not fit Period"),
        refuses(DataType.listOf(DataType.UTF8), null, AsList.class, "field \"c.item\""),
        refuses(pairs, List.of(List.of("a", 1), List.of("a", 2)), AsMap.class, "one key twice"),
        refuses(pairs, List.of(Arrays.asList(null, 1)), AsMap.class, "null key"),
        refuses(
            DataType.structOf(NUMBER),
            null,
            AsNested.class,
            "the columns are [element] (field \"c.c\")"));
  }

  @ParameterizedTest
  @MethodSource("unsuitable")
  void namesTheFieldOfWhatDoesNotFit(Column column, Class<? extends Record> type, String message) {
    assertThatThrownBy(() -> read(type, column))
        .isInstanceOf(ArrowException.class)
        .hasMessageContainingAll("mismatch", message, "field \"c");
  }

  @Test
  void aSmallBatchCannotFillTheHeap() {
    Column nulls = ColumnBuilder.of(DataType.NULL).appendNull().build();
    while (nulls.length() < 1 << 30) {
      nulls =
          ColumnBuilder.of(DataType.NULL)
              .appendRows(nulls, 0, nulls.length())
              .appendRows(nulls, 0, nulls.length())
              .build();
    }
    ColumnBuilder lists = ColumnBuilder.of(DataType.listOf(DataType.NULL));
    lists.child(0).appendRows(nulls, 0, nulls.length());
    Flux<RecordBatch> batches = Flux.just(Streams.batchOf(lists.endValue().build()));

    StepVerifier.create(batches.transform(Rows.of(AsLists.class).fromBatches()))
        .verifyErrorMatches(e -> e.getMessage().contains("a quarter of the heap"));
  }

  private static Arguments reads(DataType type, Object value, Record expected) {
    return arguments(secondRow(type, value), expected);
  }

  private static Arguments refuses(
      DataType type, Object value, Class<?> recordClass, String message) {
    return arguments(secondRow(type, value), recordClass, message);
  }

  /** A slice, so that no reader gets by with ignoring where its column starts. */
  private static Column secondRow(DataType type, Object value) {
    return ColumnBuilder.of(type).appendNull().append(value).build().slice(1, 1);
  }

  private static List<? extends Record> read(Class<? extends Record> type, Column column) {
    return Rows.of(type).fromBatch(Streams.batchOf(column));
  }
}
