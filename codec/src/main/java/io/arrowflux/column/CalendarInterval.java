package io.arrowflux.column;

import io.arrowflux.value.Interval;

/**
 * The value of an interval column. Its parts are independent, since months and days have no fixed
 * length.
 *
 * @param months whole months
 * @param days whole days
 * @param nanos nanoseconds, which may add up to more than a day
 */
public record CalendarInterval(int months, int days, long nanos) {
  /** The interval in ISO 8601, such as {@code P14M3DT1.5S}. */
  @Override
  public String toString() {
    return new Interval(months, days, nanos).toString();
  }
}
