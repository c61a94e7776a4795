package io.arrowflux.rows.mapping;

import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Interval;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Times;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The java.time values that have no zone. Each is also read from ISO 8601 text. */
record TemporalMapping(DataType type, Class<?> javaType, UnaryOperator<Object> convert)
    implements Mapping {
  static Mapping dateTime(TimeUnit unit) {
    return new TemporalMapping(
        new DataType.Timestamp(unit, ""),
        LocalDateTime.class,
        // This is the only conversion that may drop a zone: the manual promises the local time in
        // the column's zone.
        value ->
            value instanceof ZonedDateTime zoned
                ? zoned.toLocalDateTime()
                : Times.toDateTime(value));
  }

  static Mapping date() {
    return new TemporalMapping(
        DataType.DATE32, LocalDate.class, value -> Times.toDate(value, RoundingMode.UNNECESSARY));
  }

  static Mapping time(TimeUnit unit) {
    return new TemporalMapping(new DataType.Time(unit), LocalTime.class, Times::toTime);
  }

  static Mapping duration(TimeUnit unit) {
    return new TemporalMapping(new DataType.Duration(unit), Duration.class, Times::toDuration);
  }

  static Mapping period() {
    return new TemporalMapping(
        new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO),
        Period.class,
        value -> Interval.of(value).toPeriod());
  }

  /** Reads dates and timestamps, with the zone that they have. Null for any other type. */
  static @Nullable ValueReader wallClock(
      DataType found, Class<?> javaType, UnaryOperator<Object> convert) {
    if (found.equals(DataType.DATE64)) { // older JavaScript writers put any moment here
      var moments = new DataType.Timestamp(TimeUnit.MILLISECOND, "");
      return (column, row, heap) -> {
        Object moment = Counts.toValue(moments, column.getLong(row));
        try {
          return convert.apply(moment);
        } catch (Misfit misfit) {
          throw Mapping.doesNotFit(moment, javaType, misfit.suffix());
        }
      };
    } else if (Kind.of(found) == Kind.INSTANT) {
      return InstantMapping.zoned((DataType.Timestamp) found, javaType, convert::apply);
    }
    return found instanceof DataType.Date || found instanceof DataType.Timestamp
        ? ValueReader.converting(javaType, convert)
        : null;
  }

  /** Appends a value that is counted in a unit which the user can choose. */
  static long appendInUnit(DataType type, ColumnBuilder column, Object value) {
    try {
      column.append(value);
      return Long.BYTES;
    } catch (ArrowException e) {
      throw ArrowException.Kind.MISMATCH.because(
          "%s cannot hold %s; use a coarser @ArrowField(unit) for more range, or truncatedTo for fewer digits",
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
    if (found instanceof DataType.Utf8) {
      return ValueReader.converting(javaType, convert);
    } else if (type instanceof DataType.Date || type instanceof DataType.Timestamp) {
      return wallClock(found, javaType, convert);
    }
    return Kind.of(found).convertsTo(Kind.of(type))
        ? ValueReader.converting(javaType, convert)
        : null;
  }
}
