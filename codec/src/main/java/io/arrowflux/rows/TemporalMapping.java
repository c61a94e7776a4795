package io.arrowflux.rows;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The java.time values that have no zone. Each is also read from ISO 8601 text.
 *
 * @param readers gives the reader for a temporal type, or null
 */
record TemporalMapping(
    DataType type, TextMapping text, Function<DataType, @Nullable ValueReader> readers)
    implements Mapping {
  static Mapping dateTime(TimeUnit unit) {
    return new TemporalMapping(
        new DataType.Timestamp(unit, ""),
        new TextMapping(LocalDateTime.class, LocalDateTime::parse),
        found -> wallClock(found, dateTime -> dateTime));
  }

  static Mapping date() {
    return new TemporalMapping(
        DataType.DATE32,
        new TextMapping(LocalDate.class, LocalDate::parse),
        found ->
            found.equals(DataType.DATE32)
                ? ValueReader.natural()
                : wallClock(found, TemporalMapping::wholeDay));
  }

  static Mapping time(TimeUnit unit) {
    return new TemporalMapping(
        new DataType.Time(unit),
        new TextMapping(LocalTime.class, LocalTime::parse),
        found -> found instanceof DataType.Time ? ValueReader.natural() : null);
  }

  static Mapping duration(TimeUnit unit) {
    return new TemporalMapping(
        new DataType.Duration(unit),
        new TextMapping(Duration.class, Duration::parse),
        found ->
            found instanceof DataType.Duration
                ? ValueReader.natural()
                : interval(found, TemporalMapping::toDuration));
  }

  static Mapping period() {
    return new TemporalMapping(
        new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO),
        new TextMapping(Period.class, Period::parse),
        found -> interval(found, TemporalMapping::toPeriod));
  }

  /** Reads a date at its start, and a timestamp as the clocks of its own zone show it. */
  static @Nullable ValueReader wallClock(DataType found, Function<LocalDateTime, Object> convert) {
    if (found.equals(DataType.DATE64)) { // older JavaScript writers put any moment here
      return (column, row, heap) ->
          convert.apply(
              LocalDateTime.ofInstant(Instant.ofEpochMilli(column.getLong(row)), ZoneOffset.UTC));
    } else if (found instanceof DataType.Date) {
      return ValueReader.converting(LocalDate.class, day -> convert.apply(day.atStartOfDay()));
    } else if (found instanceof DataType.Timestamp timestamp) {
      return timestamp.timezone().isEmpty()
          ? ValueReader.converting(LocalDateTime.class, convert)
          : InstantMapping.zoned(timestamp, zoned -> convert.apply(zoned.toLocalDateTime()));
    }
    return null;
  }

  /** Appends a value that is counted in a unit which the user can choose. */
  static long appendInUnit(DataType type, ColumnBuilder column, Object value) {
    try {
      column.append(value);
      return Long.BYTES;
    } catch (ArrowException e) {
      throw MISMATCH.because(
          "%s cannot hold %s; use a coarser @ArrowField(unit) for more range, or truncatedTo for"
              + " fewer digits",
          type, value);
    }
  }

  @Override
  public long append(ColumnBuilder column, Object value) {
    return type instanceof DataType.Date || type instanceof DataType.Interval
        ? Mapping.super.append(column, value)
        : appendInUnit(type, column, value);
  }

  @Override
  public @Nullable ValueReader reader(Field field) {
    DataType found = field.type();
    return found instanceof DataType.Utf8 ? text.reader(field) : readers.apply(found);
  }

  private static @Nullable ValueReader interval(
      DataType found, Function<CalendarInterval, Object> convert) {
    return found instanceof DataType.Interval
        ? ValueReader.converting(CalendarInterval.class, convert)
        : null;
  }

  private static LocalDate wholeDay(LocalDateTime dateTime) {
    if (!dateTime.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw Mapping.doesNotFit(dateTime, LocalDate.class);
    }
    return dateTime.toLocalDate();
  }

  private static Duration toDuration(CalendarInterval interval) {
    if (interval.months() != 0) {
      throw Mapping.doesNotFit(interval, Duration.class);
    }
    return Duration.ofDays(interval.days()).plusNanos(interval.nanos());
  }

  private static Period toPeriod(CalendarInterval interval) {
    if (interval.nanos() != 0) {
      throw Mapping.doesNotFit(interval, Period.class);
    }
    return Period.of(0, interval.months(), interval.days()).normalized();
  }
}
