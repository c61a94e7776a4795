package io.arrowflux.column;

import static io.arrowflux.testing.Faults.assertMismatch;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import org.junit.jupiter.api.Test;

class TemporalColumnsTest {
  private static final DataType MILLIS = new DataType.Timestamp(TimeUnit.MILLISECOND, "UTC");
  private static final DataType NANOS = new DataType.Timestamp(TimeUnit.NANOSECOND, "UTC");
  private static final DataType WALL_CLOCK = new DataType.Timestamp(TimeUnit.SECOND, "");

  @Test
  void valuesAreStoredAsCountsOfTheirUnit() {
    assertStored(DataType.DATE32, LocalDate.of(1969, 12, 31), -1);
    assertStored(DataType.DATE64, LocalDate.of(1970, 1, 3), 172_800_000);
    assertStored(new DataType.Time(TimeUnit.MICROSECOND), LocalTime.of(0, 1, 0, 2_000), 60_000_002);
    assertStored(new DataType.Duration(TimeUnit.MILLISECOND), Duration.ofMillis(-1_500), -1_500);
    assertStored(MILLIS, Instant.parse("1969-12-31T23:59:59.999Z"), -1);
    assertStored(WALL_CLOCK, LocalDateTime.of(1970, 1, 1, 1, 0), 3_600);
    assertStored(NANOS, Instant.parse("1677-09-21T00:12:43.145224192Z"), Long.MIN_VALUE);
    assertStored(NANOS, Instant.parse("2262-04-11T23:47:16.854775807Z"), Long.MAX_VALUE);
  }

  @Test
  void zonedValuesBecomeInstants() {
    OffsetDateTime noon = OffsetDateTime.parse("2026-06-01T12:00+02:00");

    assertThat(Column.of(MILLIS, noon, noon.toZonedDateTime()).asList())
        .containsExactly(noon.toInstant(), noon.toInstant());
  }

  @Test
  void instantsAndWallClockReadingsDoNotMix() {
    assertMismatch(() -> Column.of(WALL_CLOCK, Instant.EPOCH), "Instant");
    assertMismatch(() -> Column.of(MILLIS, LocalDateTime.of(2026, 1, 1, 0, 0)), "LocalDateTime");
  }

  @Test
  void whatWouldLoseDigitsOrOverflowIsRefused() {
    assertMismatch(() -> Column.of(MILLIS, Instant.ofEpochSecond(0, 1)), "round it first");
    assertMismatch(() -> Column.of(NANOS, Instant.parse("2263-01-01T00:00:00Z")), "out of range");
    assertMismatch(() -> Column.of(DataType.DATE32, LocalDate.MAX), "cannot hold");
    assertMismatch(() -> Column.of(DataType.DATE64, 1), "cannot hold");
    assertMismatch(() -> Column.of(new DataType.Time(TimeUnit.SECOND), 86_400), "86400");
  }

  @Test
  void aCountBeyondJavaTimeIsStillACount() {
    Column column = Column.of(WALL_CLOCK, Long.MAX_VALUE);

    assertThat(column.getLong(0)).isEqualTo(Long.MAX_VALUE);
    assertThat(column).hasToString("timestamp[s] [?]");
    assertMismatch(() -> column.get(0), "use getLong");
  }

  @Test
  void intervalsTakeOnlyTheirOwnParts() {
    var months = new DataType.Interval(DataType.Interval.Unit.YEAR_MONTH);
    var dayTime = new DataType.Interval(DataType.Interval.Unit.DAY_TIME);

    assertThat(Column.of(months, Period.of(1, 2, 0)).get(0))
        .isEqualTo(new CalendarInterval(14, 0, 0));
    assertMismatch(() -> Column.of(months, Period.ofDays(1)), "P1D");
    assertMismatch(() -> Column.of(dayTime, new CalendarInterval(1, 0, 0)), "P1M");
    assertMismatch(() -> Column.of(dayTime, new CalendarInterval(0, 0, 1)), "cannot hold");
    assertThat(new CalendarInterval(14, 3, 1_500_000_000)).hasToString("P14M3DT1.5S");
  }

  private static void assertStored(DataType type, Object value, long count) {
    assertThat(Column.of(type, value).getLong(0)).isEqualTo(count);
    assertThat(ColumnBuilder.of(type).appendLong(count).build().get(0)).isEqualTo(value);
  }
}
