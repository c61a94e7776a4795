package io.arrowflux.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Faults;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CastTest {
  private static final DataType SECONDS = new DataType.Timestamp(TimeUnit.SECOND, "");
  private static final DataType PARIS =
      new DataType.Timestamp(TimeUnit.MILLISECOND, "Europe/Paris");
  private static final DataType CENTS = new DataType.Decimal(5, 2);
  private static final LocalDate DAY = LocalDate.of(2026, 7, 1);
  private static final Instant MIDNIGHT_IN_PARIS = Instant.parse("2026-06-30T22:00:00Z");

  static Stream<Arguments> exact() {
    return Stream.of(
        Arguments.of(DataType.INT64, 127L, DataType.INT8, 127),
        Arguments.of(DataType.FLOAT64, -3.0, DataType.INT32, -3),
        Arguments.of(DataType.FLOAT64, 0x1p63, DataType.UINT64, BigInteger.ONE.shiftLeft(63)),
        Arguments.of(DataType.INT64, 1L << 60, DataType.FLOAT32, 0x1p60f),
        Arguments.of(DataType.FLOAT64, Double.NaN, DataType.FLOAT16, Float.NaN),
        Arguments.of(DataType.FLOAT64, 0.1, CENTS, new BigDecimal("0.10")),
        Arguments.of(CENTS, new BigDecimal("0.10"), DataType.FLOAT32, 0.1f),
        Arguments.of(CENTS, new BigDecimal("12.00"), DataType.UINT8, 12),
        Arguments.of(DataType.DATE32, DAY, SECONDS, DAY.atStartOfDay()),
        Arguments.of(DataType.DATE64, DAY, PARIS, MIDNIGHT_IN_PARIS),
        Arguments.of(PARIS, MIDNIGHT_IN_PARIS, DataType.DATE32, DAY),
        Arguments.of(DataType.UTF8_VIEW, "2026-07-01", DataType.DATE32, DAY),
        Arguments.of(DataType.UTF8, "2026-07-01 00:00", SECONDS, DAY.atStartOfDay()),
        Arguments.of(DataType.UTF8, "2026-07-01T00:00:00+0200", PARIS, MIDNIGHT_IN_PARIS),
        Arguments.of(
            DataType.UTF8, "12:30", new DataType.Time(TimeUnit.SECOND), LocalTime.of(12, 30)),
        Arguments.of(DataType.BINARY, new byte[] {'a'}, DataType.UTF8_VIEW, "a"));
  }

  static Stream<Arguments> inexact() {
    return Stream.of(
        Arguments.of(DataType.INT64, 128L, DataType.INT8, "128"),
        Arguments.of(DataType.INT8, -1, DataType.UINT64, "-1"),
        Arguments.of(DataType.INT64, (1L << 53) + 1, DataType.FLOAT64, "9007199254740993"),
        Arguments.of(DataType.INT32, 2049, DataType.FLOAT16, "2049"),
        Arguments.of(DataType.FLOAT64, 1.5, DataType.INT64, "1.5"),
        Arguments.of(DataType.FLOAT64, Double.NaN, DataType.INT64, "NaN"),
        Arguments.of(DataType.FLOAT64, Double.POSITIVE_INFINITY, CENTS, "Infinity"),
        Arguments.of(DataType.FLOAT64, 0.1, DataType.FLOAT32, "0.1"),
        Arguments.of(DataType.FLOAT64, 0.125, CENTS, "0.125"),
        Arguments.of(DataType.INT32, 1000, CENTS, "1000"),
        Arguments.of(SECONDS, DAY.atTime(0, 1), DataType.DATE32, "2026-07-01T00:01"),
        Arguments.of(
            DataType.DATE32,
            LocalDate.of(2300, 1, 1),
            new DataType.Timestamp(TimeUnit.NANOSECOND, ""),
            "2300-01-01"),
        Arguments.of(DataType.UTF8, "2026-02-30", DataType.DATE32, "\"2026-02-30\""),
        Arguments.of(DataType.UTF8, "2026-07-01T00:00", PARIS, "\"2026-07-01T00:00\""),
        Arguments.of(DataType.BINARY, new byte[] {-1}, DataType.UTF8, "ff"),
        Arguments.of(
            DataType.listOf(DataType.INT8),
            List.of(1),
            new DataType.FixedSizeList(Field.nullable("", DataType.INT8), 2),
            "[1]"));
  }

  @ParameterizedTest
  @MethodSource("exact")
  void keepsAValueThatFits(DataType from, Object value, DataType to, Object expected) {
    assertThat(Column.of(from, value, null).cast(to).asList()).containsExactly(expected, null);
  }

  @ParameterizedTest
  @MethodSource("inexact")
  void refusesAValueThatWouldChange(DataType from, Object value, DataType to, String shown) {
    Faults.assertMismatch(
        () -> Column.of(from, null, value).cast(to), shown + " in row 1 does not fit " + to);
  }

  @Test
  void refusesTypesThatNeverConvertEvenWithNoRows() {
    Faults.assertMismatch(() -> Column.of(DataType.UTF8).cast(DataType.INT32), "cannot be cast");
    Faults.assertMismatch(() -> Column.of(SECONDS).cast(PARIS), "time zone");
  }

  @Test
  void looksAtNoSlotThatNoRowShows() {
    DataType wide = DataType.structOf(Field.required("n", DataType.INT64));
    Column structs =
        Column.of(wide, List.of(1_000), List.of(1)).withValidity(new boolean[] {false, true});
    Column words =
        DictionaryColumn.of(
            DataType.dictionaryOf(DataType.INT32, DataType.INT64),
            Column.ofInts(1),
            Column.ofLongs(1_000, 1));

    assertThat(structs.cast(DataType.structOf(Field.required("n", DataType.INT8))).asList())
        .containsExactly(null, Map.of("n", 1));
    assertThat(words.cast(DataType.dictionaryOf(DataType.INT8, DataType.INT8)).asList())
        .containsExactly(1);
  }

  @Test
  void copiesNothingThatAlreadyFits() {
    var lists = (ListColumn) Column.of(DataType.listOf(DataType.UTF8), List.of("a"));

    var renamed =
        (ListColumn)
            lists.cast(new DataType.ListOf(Field.required("element", DataType.UTF8), false));

    assertThat(lists.cast(lists.type())).isSameAs(lists);
    assertThat(renamed.elements()).isSameAs(lists.elements());
  }

  @Test
  void anOrderedDictionaryKeepsItsOrder() {
    var from = new DataType.Dictionary(DataType.UINT32, DataType.UTF8_VIEW, true, 0);
    Column sizes =
        DictionaryColumn.of(
            from, Column.of(DataType.UINT32, 1, 0), Column.of(DataType.UTF8_VIEW, "S", "M"));

    var cast =
        (DictionaryColumn)
            sizes.cast(new DataType.Dictionary(DataType.INT8, DataType.UTF8, true, 0));

    assertThat(cast.dictionary().asList()).containsExactly("S", "M");
  }
}
