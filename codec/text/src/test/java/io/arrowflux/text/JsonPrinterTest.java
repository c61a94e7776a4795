package io.arrowflux.text;

import static io.arrowflux.schema.DataType.FLOAT16;
import static io.arrowflux.schema.DataType.FLOAT32;
import static io.arrowflux.schema.DataType.FLOAT64;
import static io.arrowflux.schema.DataType.INT32;
import static io.arrowflux.schema.DataType.UTF8;
import static io.arrowflux.schema.DataType.mapOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.UnionColumn;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;

class JsonPrinterTest {
  private static final Field NUMBER = Field.nullable("n", INT32);
  private static final Field TEXT = Field.nullable("t", UTF8);

  static Stream<Arguments> values() {
    return Stream.of(
        arguments(DataType.NULL, null, "null"),
        arguments(DataType.BOOL, true, "true"),
        arguments(DataType.INT64, Long.MIN_VALUE, "-9223372036854775808"),
        arguments(DataType.UINT64, new BigInteger("18446744073709551615"), "18446744073709551615"),
        arguments(FLOAT16, 1.5f, "1.5"),
        arguments(FLOAT32, 0.1f, "0.1"),
        arguments(FLOAT32, Float.NEGATIVE_INFINITY, "'-Infinity'"),
        arguments(FLOAT64, Double.NaN, "'NaN'"),
        arguments(new DataType.Decimal(20, 10), new BigDecimal("1E-10"), "0.0000000001"),
        arguments(new DataType.Decimal(5, -1000), new BigDecimal("1E+1000"), "1E+1000"),
        arguments(DataType.BINARY, new byte[] {0, -1}, "'AP8='"),
        arguments(DataType.UTF8_VIEW, "é\"\n", "'é\\\"\\n'"),
        arguments(
            UTF8, "\033\177\u009b" + Character.toString(0x202e), "'\\u001B\\u007F\\u009b\\u202e'"),
        arguments(DataType.DATE32, LocalDate.of(2024, 2, 29), "'2024-02-29'"),
        arguments(new DataType.Time(TimeUnit.SECOND), LocalTime.NOON, "'12:00:00'"),
        arguments(new DataType.Timestamp(TimeUnit.SECOND, ""), 0L, "'1970-01-01T00:00:00'"),
        arguments(
            new DataType.Timestamp(TimeUnit.MILLISECOND, "Asia/Tokyo"),
            -1L,
            "'1969-12-31T23:59:59.999Z'"),
        arguments(
            new DataType.Timestamp(TimeUnit.SECOND, "UTC"), Long.MAX_VALUE, "9223372036854775807"),
        arguments(new DataType.Duration(TimeUnit.MILLISECOND), 90_500L, "'PT1M30.5S'"),
        arguments(
            new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO),
            new CalendarInterval(14, 3, 1_500_000_000),
            "'P14M3DT1.5S'"),
        arguments(DataType.listOf(FLOAT64), Arrays.asList(Double.NaN, null), "['NaN',null]"),
        arguments(new DataType.ListView(NUMBER, true), List.of(1, 2), "[1,2]"),
        arguments(new DataType.FixedSizeList(NUMBER, 1), List.of(1), "[1]"),
        arguments(DataType.structOf(NUMBER, TEXT), Map.of("n", 1, "t", "x"), "{'n':1,'t':'x'}"),
        arguments(mapOf(UTF8, INT32), Map.of("k", 1), "{'k':1}"),
        arguments(mapOf(INT32, UTF8), Map.of(1, "v"), "[[1,'v']]"),
        arguments(mapOf(INT32, UTF8), Map.of(), "[]"),
        arguments(
            new DataType.Union(true, List.of(NUMBER, TEXT)),
            new UnionColumn.Variant(1, "x"),
            "'x'"),
        arguments(DataType.runsOf(INT32, DataType.listOf(INT32)), List.of(7), "[7]"),
        arguments(DataType.dictionaryOf(INT32, mapOf(INT32, INT32)), Map.of(1, 2), "[[1,2]]"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("values")
  void writesEachTypeAndItsNull(DataType type, Object value, String expected) {
    assertThat(json(Column.of(type, null, value)))
        .isEqualTo("{'v':null}\n{'v':%s}\n".formatted(expected).replace('\'', '"'));
  }

  @Test
  void mapWithARepeatedKeyLosesNoEntry() {
    ColumnBuilder map = ColumnBuilder.of(mapOf(UTF8, INT32));
    map.child(0).append(Map.of("key", "k", "value", 1)).append(Map.of("key", "k", "value", 2));

    assertThat(json(map.endValue().build())).isEqualTo("{\"v\":[[\"k\",1],[\"k\",2]]}\n");
  }

  @Test
  void repeatedNamesGetNumbersThatAreFree() {
    var schema = Schema.of(NUMBER, NUMBER, NUMBER.withName("n_2"), NUMBER);

    assertThat(json(RecordBatch.builder(schema).addRow(1, 2, 3, 4).build()))
        .isEqualTo("{\"n\":1,\"n_3\":2,\"n_2\":3,\"n_4\":4}\n");
  }

  private static String json(Column column) {
    return json(RecordBatch.of(Schema.of(Field.nullable("v", column.type())), column));
  }

  private static String json(RecordBatch batch) {
    var out = new ByteArrayOutputStream();
    JsonLines.defaults()
        .encode(ArrowStream.of(batch.schema(), Flux.just(batch)))
        .toIterable()
        .forEach(chunk -> out.writeBytes(Bytes.viewOf(chunk).toArray()));
    return out.toString(StandardCharsets.UTF_8);
  }
}
