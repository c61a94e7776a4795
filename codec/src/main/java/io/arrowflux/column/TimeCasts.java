package io.arrowflux.column;

import io.arrowflux.schema.DataType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Casts to dates, times, timestamps and durations: from one another, and from ISO 8601 text. */
final class TimeCasts {
  /** A date, maybe with a time after a T or a space, and then maybe with an offset. */
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXXXX][XX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private TimeCasts() {}

  static RowCast of(DataType from, DataType to) {
    if (from instanceof DataType.Utf8) {
      Function<String, Object> parse = parser(from, to);
      return (source, row, target) ->
          target.append(parse.apply(Objects.requireNonNull(source.getString(row))));
    }
    ZoneId fromZone = zoneOf(from);
    ZoneId toZone = zoneOf(to);
    if (from instanceof DataType.Date && toZone != null) {
      return (source, row, target) ->
          target.append(
              wholeDay(LocalDateTime.ofInstant(instantOf(source, row), ZoneOffset.UTC))
                  .atStartOfDay(toZone));
    } else if (fromZone != null && to instanceof DataType.Date) {
      return (source, row, target) ->
          target.append(wholeDay(instantOf(source, row).atZone(fromZone)));
    } else if (isZoned(from) != isZoned(to) && isMoment(from) && isMoment(to)) {
      throw ValueCasts.never(from, to, ", since only one of them has a known time zone");
    } else if ((isMoment(from) && isMoment(to))
        || (from instanceof DataType.Time && to instanceof DataType.Time)
        || (from instanceof DataType.Duration && to instanceof DataType.Duration)) {
      return scaling(Temporals.nanosPerCount(from), Temporals.nanosPerCount(to));
    }
    throw ValueCasts.never(from, to, "");
  }

  private static RowCast scaling(long fromNanos, long toNanos) {
    long factor = Math.max(1, fromNanos / toNanos);
    long divisor = Math.max(1, toNanos / fromNanos);
    return (source, row, target) -> {
      long count = source.getLong(row);
      if (count % divisor != 0) {
        throw new ArithmeticException();
      }
      target.appendLong(Math.multiplyExact(count / divisor, factor));
    };
  }

  private static Function<String, Object> parser(DataType from, DataType to) {
    if (to instanceof DataType.Time) {
      return LocalTime::parse;
    } else if (to instanceof DataType.Duration) {
      return Duration::parse;
    } else if (to instanceof DataType.Date) {
      return text -> {
        TemporalAccessor moment = moment(text);
        return wholeDay(
            moment instanceof OffsetDateTime fixed
                ? fixed.toLocalDateTime()
                : (LocalDateTime) moment);
      };
    } else if (to instanceof DataType.Timestamp) {
      return TimeCasts::moment; // the builder refuses an offset that is missing, or not wanted
    }
    throw ValueCasts.never(from, to, "");
  }

  private static TemporalAccessor moment(String text) {
    TemporalAccessor moment =
        MOMENT.parseBest(
            text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from, LocalDate::from);
    return moment instanceof LocalDate day ? day.atStartOfDay() : moment;
  }

  private static Instant instantOf(Column source, int row) {
    return Instant.EPOCH.plus(
        Duration.ofNanos(Temporals.nanosPerCount(source.type)).multipliedBy(source.getLong(row)));
  }

  private static LocalDate wholeDay(LocalDateTime moment) {
    return wholeDay(moment.atZone(ZoneOffset.UTC));
  }

  private static LocalDate wholeDay(ZonedDateTime moment) {
    if (!moment.isEqual(moment.toLocalDate().atStartOfDay(moment.getZone()))) {
      throw new ArithmeticException();
    }
    return moment.toLocalDate();
  }

  private static boolean isMoment(DataType type) {
    return type instanceof DataType.Date || type instanceof DataType.Timestamp;
  }

  private static boolean isZoned(DataType type) {
    return type instanceof DataType.Timestamp timestamp && !timestamp.timezone().isEmpty();
  }

  /** Null also for a zone that java.time does not know. */
  private static @Nullable ZoneId zoneOf(DataType type) {
    try {
      return type instanceof DataType.Timestamp timestamp ? timestamp.zone().orElse(null) : null;
    } catch (DateTimeException unknown) {
      return null;
    }
  }
}
