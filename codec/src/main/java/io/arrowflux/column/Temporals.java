package io.arrowflux.column;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Converts between java.time and the counts that temporal columns store. */
final class Temporals {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long MILLIS_PER_DAY = SECONDS_PER_DAY * 1_000;

  private Temporals() {}

  static Object fromCount(DataType type, long count) {
    try {
      if (type instanceof DataType.Timestamp timestamp) {
        long seconds = seconds(count, timestamp.unit());
        int nanos = (int) nanos(count, timestamp.unit());
        return timestamp.timezone().isEmpty()
            ? LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC)
            : Instant.ofEpochSecond(seconds, nanos);
      } else if (type instanceof DataType.Date date) {
        return LocalDate.ofEpochDay(
            date.bitWidth() == Integer.SIZE ? count : Math.floorDiv(count, MILLIS_PER_DAY));
      } else if (type instanceof DataType.Time time) {
        return LocalTime.ofSecondOfDay(seconds(count, time.unit()))
            .plusNanos(nanos(count, time.unit()));
      }
      TimeUnit unit = ((DataType.Duration) type).unit();
      return Duration.ofSeconds(seconds(count, unit), nanos(count, unit));
    } catch (DateTimeException e) {
      throw ArrowException.Kind.MISMATCH.because(
          "java.time cannot hold the %s %d; use getLong", type, count);
    }
  }

  /**
   * The count for a value, if its class suits the type.
   *
   * @throws ArithmeticException if the count would overflow or lose digits
   */
  @SuppressWarnings("JavaLocalTimeGetNano") // the seconds are taken too
  static OptionalLong toCount(DataType type, Object value) {
    if (type instanceof DataType.Timestamp timestamp) {
      Instant instant = timestamp.timezone().isEmpty() ? wallClock(value) : instant(value);
      return instant == null
          ? OptionalLong.empty()
          : count(instant.getEpochSecond(), instant.getNano(), timestamp.unit());
    } else if (type instanceof DataType.Date date && value instanceof LocalDate day) {
      return OptionalLong.of(
          Math.multiplyExact(
              day.toEpochDay(), date.bitWidth() == Integer.SIZE ? 1 : MILLIS_PER_DAY));
    } else if (type instanceof DataType.Time time && value instanceof LocalTime clock) {
      return count(clock.toSecondOfDay(), clock.getNano(), time.unit());
    } else if (type instanceof DataType.Duration duration && value instanceof Duration span) {
      return count(span.getSeconds(), span.getNano(), duration.unit());
    }
    return OptionalLong.empty();
  }

  /** How long one of a date's, time's, timestamp's or duration's counts is. */
  static long nanosPerCount(DataType type) {
    if (type instanceof DataType.Date date) {
      return nanosPer(TimeUnit.MILLISECOND)
          * (date.bitWidth() == Integer.SIZE ? MILLIS_PER_DAY : 1);
    } else if (type instanceof DataType.Timestamp timestamp) {
      return nanosPer(timestamp.unit());
    }
    return nanosPer(
        type instanceof DataType.Time time ? time.unit() : ((DataType.Duration) type).unit());
  }

  static boolean hasInvalidCounts(DataType type) {
    return type instanceof DataType.Time || type.equals(DataType.DATE64);
  }

  static boolean isValidCount(DataType type, long count) {
    if (type instanceof DataType.Time time) {
      return count >= 0 && count < SECONDS_PER_DAY * time.unit().perSecond();
    }
    return !(type instanceof DataType.Date date)
        || date.bitWidth() == Integer.SIZE
        || count % MILLIS_PER_DAY == 0;
  }

  private static @Nullable Instant wallClock(Object value) {
    return value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : null;
  }

  private static @Nullable Instant instant(Object value) {
    if (value instanceof OffsetDateTime offset) {
      return offset.toInstant();
    } else if (value instanceof ZonedDateTime zoned) {
      return zoned.toInstant();
    }
    return value instanceof Instant instant ? instant : null;
  }

  private static OptionalLong count(long seconds, int nanos, TimeUnit unit) {
    long counts = nanos * unit.perSecond() / NANOS_PER_SECOND;
    if (counts * nanosPer(unit) != nanos) {
      throw new ArithmeticException("finer than " + unit);
    }
    // Borrowing a second keeps the product from overflowing just above the least count.
    long borrowed = seconds < 0 ? 1 : 0;
    long fraction = counts - borrowed * unit.perSecond();
    return OptionalLong.of(
        Math.addExact(Math.multiplyExact(seconds + borrowed, unit.perSecond()), fraction));
  }

  private static long seconds(long count, TimeUnit unit) {
    return Math.floorDiv(count, unit.perSecond());
  }

  private static long nanos(long count, TimeUnit unit) {
    return Math.floorMod(count, unit.perSecond()) * nanosPer(unit);
  }

  private static long nanosPer(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> NANOS_PER_SECOND;
      case MILLISECOND -> 1_000_000;
      case MICROSECOND -> 1_000;
      case NANOSECOND -> 1;
    };
  }
}
