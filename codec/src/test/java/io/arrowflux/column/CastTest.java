package io.arrowflux.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Faults;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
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
        Arguments.of(DataType.FLOAT64, 0.123456789012, DataType.FLOAT32, "0.123456789012"),
        Arguments.of(DataType.UTF8, "1,5", DataType.FLOAT64, "\"1,5\""),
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

  @ParameterizedTest
  @CsvSource({
    "HALF_UP, 0.30, -2, 3",
    "HALF_EVEN, 0.30, -2, 2",
    "UP, 0.31, -2, 3",
    "DOWN, 0.30, -1, 2",
    "FLOOR, 0.30, -2, 2",
    "CEILING, 0.31, -1, 3"
  })
  void roundsOnRequest(RoundingMode mode, BigDecimal sum, int minusOneAndAHalf, int twoAndAHalf) {
    var millis = new DataType.Duration(TimeUnit.MILLISECOND);

    assertThat(Column.ofDoubles(0.1 + 0.2).cast(CENTS, mode).get(0)).isEqualTo(sum);
    assertThat(Column.ofDoubles(-1.5, 2.5).cast(DataType.INT8, mode).toIntArray())
        .containsExactly(minusOneAndAHalf, twoAndAHalf);
    assertThat(
            Column.of(millis, -1500, 2500)
                .cast(new DataType.Duration(TimeUnit.SECOND), mode)
                .toIntArray())
        .containsExactly(minusOneAndAHalf, twoAndAHalf);
    Faults.assertMismatch(
        () -> Column.ofDoubles(1e300).cast(DataType.FLOAT32, mode), "out of range");
    Faults.assertMismatch(() -> Column.ofDoubles(1000).cast(CENTS, mode), "out of range");
  }

  @Test
  void truncatingATimeDropsItsDigitsAlsoBefore1970() {
    LocalDateTime late = LocalDateTime.parse("1969-12-31T23:59:59.999999999");
    Column nanos = Column.of(new DataType.Timestamp(TimeUnit.NANOSECOND, ""), late);

    assertThat(nanos.cast(SECONDS, RoundingMode.DOWN).get(0)).isEqualTo(late.withNano(0));
    assertThat(nanos.cast(DataType.DATE64, RoundingMode.DOWN).get(0)).isEqualTo(late.toLocalDate());
    assertThat(nanos.cast(DataType.UTF8).cast(SECONDS, RoundingMode.DOWN).get(0))
        .isEqualTo(late.withNano(0));
  }

  @Test
  void aFloatIsRoundedInTheDirectionThatWasAskedFor() {
    Column odd = Column.ofLongs(16_777_217, -16_777_217);

    assertThat(odd.cast(DataType.FLOAT32, RoundingMode.UP).toFloatArray())
        .containsExactly(16_777_218f, -16_777_218f);
    assertThat(odd.cast(DataType.FLOAT32, RoundingMode.FLOOR).toFloatArray())
        .containsExactly(16_777_216f, -16_777_218f);
    assertThat(
            Column.ofLongs(2049, -2049).cast(DataType.FLOAT16, RoundingMode.CEILING).toFloatArray())
        .containsExactly(2050f, -2048f);
  }

  @Test
  void refusesTypesThatNeverConvertEvenWithNoRows() {
    Faults.assertMismatch(() -> Column.of(DataType.DATE32).cast(DataType.INT32), "cannot be cast");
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
    assertThat(Layouts.of(renamed.elements())).isSameAs(Layouts.of(lists.elements()));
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
