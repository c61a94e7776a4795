package io.arrowflux.value;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Converts between java.time and the counts that dates, times, timestamps and durations store. */
public final class Counts {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long MILLIS_PER_DAY = SECONDS_PER_DAY * 1_000;

  private Counts() {}

  public static boolean isCounted(DataType type) {
    return type instanceof DataType.Timestamp
        || type instanceof DataType.Date
        || type instanceof DataType.Time
        || type instanceof DataType.Duration;
  }

  /** A LocalDate, LocalTime, LocalDateTime, Instant or Duration. */
  public static Object toValue(DataType type, long count) {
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

  /** The count for whatever {@link Times} converts to the type's class. */
  @SuppressWarnings("JavaLocalTimeGetNano") // the seconds are taken too
  public static long of(Object value, DataType type, RoundingMode rounding) {
    try {
      if (type instanceof DataType.Timestamp timestamp) {
        Instant at = instant(value, timestamp);
        return count(at.getEpochSecond(), at.getNano(), timestamp.unit(), rounding, false);
      } else if (type instanceof DataType.Date date) {
        long day = Times.toDate(value, rounding).toEpochDay();
        return date.bitWidth() == Integer.SIZE
            ? Math.toIntExact(day)
            : Math.multiplyExact(day, MILLIS_PER_DAY);
      } else if (type instanceof DataType.Time time) {
        LocalTime clock = Times.toTime(value);
        return valid(
            type, count(clock.toSecondOfDay(), clock.getNano(), time.unit(), rounding, false));
      }
      Duration span = Times.toDuration(value);
      TimeUnit unit = ((DataType.Duration) type).unit();
      return count(span.getSeconds(), span.getNano(), unit, rounding, span.isNegative());
    } catch (ArithmeticException | DateTimeException e) {
      throw Misfit.outOfRange();
    }
  }

  /** A count of one type as that of another, which counts the same thing in another unit. */
  public static long rescale(long count, DataType from, DataType to, RoundingMode rounding) {
    long fromNanos = nanosPerCount(from);
    // Both date types hold whole days, although date64 counts milliseconds. So round to days.
    long toNanos = nanosPerCount(to instanceof DataType.Date ? DataType.DATE32 : to);
    try {
      long scaled;
      if (fromNanos >= toNanos) {
        scaled = Math.multiplyExact(count, fromNanos / toNanos);
      } else {
        long divisor = toNanos / fromNanos;
        long floor = Math.floorDiv(count, divisor);
        boolean negative = count < 0 && from instanceof DataType.Duration;
        scaled = floor + Rounding.step(floor, count - floor * divisor, divisor, rounding, negative);
      }
      return valid(
          to, to.equals(DataType.DATE64) ? Math.multiplyExact(scaled, MILLIS_PER_DAY) : scaled);
    } catch (ArithmeticException e) {
      throw Misfit.outOfRange();
    }
  }

  /** How long one of a date's, time's, timestamp's or duration's counts is. */
  public static long nanosPerCount(DataType type) {
    if (type instanceof DataType.Date date) {
      return nanosPer(TimeUnit.MILLISECOND)
          * (date.bitWidth() == Integer.SIZE ? MILLIS_PER_DAY : 1);
    } else if (type instanceof DataType.Timestamp timestamp) {
      return nanosPer(timestamp.unit());
    }
    return nanosPer(
        type instanceof DataType.Time time ? time.unit() : ((DataType.Duration) type).unit());
  }

  /** Whether some integers of the type's width are not valid values of the type. */
  public static boolean hasInvalidCounts(DataType type) {
    return type instanceof DataType.Time || type.equals(DataType.DATE64);
  }

  public static boolean isValid(DataType type, long count) {
    if (type instanceof DataType.Time time) {
      return count >= 0 && count < SECONDS_PER_DAY * time.unit().perSecond();
    }
    return !(type instanceof DataType.Date date)
        || (date.bitWidth() == Integer.SIZE ? count == (int) count : count % MILLIS_PER_DAY == 0);
  }

  public static long valid(DataType type, long count) {
    if (!isValid(type, count)) {
      throw Misfit.outOfRange();
    }
    return count;
  }

  /** A timestamp without a zone counts as if it were in UTC. A date starts in the type's zone. */
  private static Instant instant(Object given, DataType.Timestamp type) {
    // The usual classes come first, since a failing test for an interface is slow.
    if (given instanceof LocalDateTime local && type.timezone().isEmpty()) {
      return local.toInstant(ZoneOffset.UTC);
    } else if (given instanceof Instant instant && !type.timezone().isEmpty()) {
      return instant;
    }
    Object value = given instanceof CharSequence text ? Texts.moment(text.toString()) : given;
    if (type.timezone().isEmpty()) {
      return Times.toDateTime(value).toInstant(ZoneOffset.UTC);
    }
    return Times.toZoned(value, value instanceof LocalDate ? type.zone().orElseThrow() : null)
        .toInstant();
  }

  private static long count(
      long seconds, int nanos, TimeUnit unit, RoundingMode rounding, boolean negative) {
    long each = nanosPer(unit);
    long counts = nanos / (int) each;
    long parity = unit == TimeUnit.SECOND ? seconds : counts;
    counts += Rounding.step(parity, nanos - counts * each, each, rounding, negative);
    // Borrowing a second keeps the product from overflowing just above the least count.
    long borrowed = seconds < 0 ? 1 : 0;
    long fraction = counts - borrowed * unit.perSecond();
    return Math.addExact(Math.multiplyExact(seconds + borrowed, unit.perSecond()), fraction);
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
