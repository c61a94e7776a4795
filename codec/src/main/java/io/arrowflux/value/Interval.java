package io.arrowflux.value;

import io.arrowflux.schema.DataType;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Period;
import java.util.Locale;

/** A length of time in three independent parts, since months and days have no fixed length. */
public record Interval(int months, int days, long nanos) {
  private static final long NANOS_PER_MILLI = 1_000_000;

  /** An interval, a Period, a Duration, or ISO 8601 text for one of them. */
  @SuppressWarnings("JavaPeriodGetDays") // the months are taken too
  public static Interval of(Object value) {
    try {
      if (value instanceof Interval interval) {
        return interval;
      } else if (value instanceof Period period) {
        return new Interval(Math.toIntExact(period.toTotalMonths()), period.getDays(), 0);
      } else if (value instanceof Duration time) {
        return new Interval(0, 0, time.toNanos());
      } else if (value instanceof CharSequence text) {
        return parse(text.toString().toUpperCase(Locale.ROOT));
      }
    } catch (ArithmeticException e) {
      throw Misfit.outOfRange();
    } catch (DateTimeException e) {
      throw new Misfit("it is not an interval in ISO 8601");
    }
    throw Misfit.otherKind();
  }

  /** A day counts as 24 hours. */
  public Duration toDuration() {
    if (months != 0) {
      throw new Misfit("months have no fixed length");
    }
    return Duration.ofDays(days).plusNanos(nanos);
  }

  public Period toPeriod() {
    if (nanos != 0) {
      throw new Misfit("it is not a whole number of days");
    }
    return Period.of(0, months, days).normalized();
  }

  /** This interval, with no more than the parts and digits that a type holds. */
  public Interval fittedTo(DataType.Interval type, RoundingMode rounding) {
    if (type.unit() == DataType.Interval.Unit.MONTH_DAY_NANO) {
      return this;
    }
    boolean onlyMonths = type.unit() == DataType.Interval.Unit.YEAR_MONTH;
    if (onlyMonths ? days != 0 || nanos != 0 : months != 0) {
      throw new Misfit(onlyMonths ? "it is not a whole number of months" : "it has months");
    }
    long millis = Rounding.divide(nanos, NANOS_PER_MILLI, rounding);
    if (millis != (int) millis) {
      throw Misfit.outOfRange();
    }
    return new Interval(months, days, millis * NANOS_PER_MILLI);
  }

  /** In ISO 8601, such as {@code P14M3DT1.5S}. */
  @Override
  public String toString() {
    String date = Period.of(0, months, days).toString();
    return nanos == 0 ? date : date + Duration.ofNanos(nanos).toString().substring(1);
  }

  private static Interval parse(String text) {
    int time = text.indexOf('T');
    if (time < 0) {
      return of(Period.parse(text));
    }
    String sign = text.startsWith("-") ? "-" : "";
    String date = text.substring(0, time);
    Interval calendar = of(date.matches("[-+]?P") ? Period.ZERO : Period.parse(date));
    long nanos = Duration.parse(sign + "P" + text.substring(time)).toNanos();
    return new Interval(calendar.months, calendar.days, nanos);
  }
}
