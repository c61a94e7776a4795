package io.arrowflux.value;

import java.math.RoundingMode;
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
import org.jspecify.annotations.Nullable;

/** Converts java.time values, and ISO 8601 text, to one another. No time zone is ever guessed. */
public final class Times {
  private static final long NANOS_PER_DAY = 86_400_000_000_000L;

  private Times() {}

  /** A date, or a moment at the start of one. A moment with a zone goes by that zone's clocks. */
  public static LocalDate toDate(Object given, RoundingMode rounding) {
    Object value = parsed(given);
    if (value instanceof LocalDate day) {
      return day;
    }
    ZonedDateTime moment = toZoned(value, ZoneOffset.UTC);
    if (value instanceof Instant) {
      throw new Misfit("an instant has no date without a time zone");
    }
    LocalDate day = moment.toLocalDate();
    long sinceStart = Duration.between(day.atStartOfDay(moment.getZone()), moment).toNanos();
    return day.plusDays(
        Rounding.step(day.toEpochDay(), sinceStart, NANOS_PER_DAY, rounding, false));
  }

  /** A moment without a zone, or the start of a date. */
  public static LocalDateTime toDateTime(Object given) {
    Object value = parsed(given);
    if (value instanceof LocalDateTime local) {
      return local;
    } else if (value instanceof LocalDate day) {
      return day.atStartOfDay();
    }
    throw hasZone(value) ? new Misfit("its time zone would be lost") : Misfit.otherKind();
  }

  /**
   * A moment with a zone. An Instant gets UTC.
   *
   * @param assumed the zone that the user has named for values without one
   */
  public static ZonedDateTime toZoned(Object given, @Nullable ZoneId assumed) {
    Object value = parsed(given);
    if (value instanceof ZonedDateTime zoned) {
      return zoned;
    } else if (value instanceof OffsetDateTime fixed) {
      return fixed.toZonedDateTime();
    } else if (value instanceof Instant instant) {
      return inZone(instant, ZoneOffset.UTC);
    }
    LocalDateTime local = toDateTime(value);
    if (assumed == null) {
      throw new Misfit("it has no time zone");
    } else if (value instanceof LocalDate day) {
      return day.atStartOfDay(assumed);
    }
    int readings = assumed.getRules().getValidOffsets(local).size();
    if (readings != 1) {
      throw new Misfit(
          "the clocks of " + assumed + (readings == 0 ? " skip it" : " show it twice"));
    }
    return local.atZone(assumed);
  }

  public static ZonedDateTime inZone(Instant instant, ZoneId zone) {
    try {
      return instant.atZone(zone);
    } catch (DateTimeException e) {
      throw Misfit.outOfRange();
    }
  }

  public static LocalTime toTime(Object value) {
    if (value instanceof LocalTime clock) {
      return clock;
    } else if (value instanceof CharSequence text) {
      return Texts.time(text.toString());
    }
    throw Misfit.otherKind();
  }

  /** A duration, or an interval without months. */
  public static Duration toDuration(Object value) {
    if (value instanceof Duration span) {
      return span;
    }
    return value instanceof CharSequence text
        ? Texts.duration(text.toString())
        : Interval.of(value).toDuration();
  }

  private static boolean hasZone(Object value) {
    return value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime;
  }

  private static Object parsed(Object value) {
    return value instanceof CharSequence text ? Texts.moment(text.toString()) : value;
  }
}
