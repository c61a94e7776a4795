package io.arrowflux.aggregate;

import io.arrowflux.expression.Truncation;

/**
 * Where windows lie, in the counts of a timestamp's unit. A time out of range is an
 * ArithmeticException or a DateTimeException.
 */
public interface Spans {
  /** The start of the earliest window that has this time. */
  long firstStart(long time);

  /** The start of the window after this one. */
  long nextStart(long start);

  long end(long start);

  /** About how many windows a time lies in. */
  default long overlap() {
    return 1;
  }

  /** Windows of one size that start every {@code hop}, counted from 1970. */
  static Spans regular(long size, long hop) {
    return new Spans() {
      @Override
      public long firstStart(long time) {
        return Math.multiplyExact(Math.floorDiv(Math.subtractExact(time, size), hop) + 1, hop);
      }

      @Override
      public long nextStart(long start) {
        return Math.addExact(start, hop);
      }

      @Override
      public long end(long start) {
        return Math.addExact(start, size);
      }

      @Override
      public long overlap() {
        return size / hop;
      }
    };
  }

  static Spans ofCalendar(Truncation calendar) {
    return new Spans() {
      @Override
      public long firstStart(long time) {
        long start = calendar.start(time);
        // If the clocks go back across midnight, a time can show a day whose window has already
        // ended. It belongs to the next window.
        return end(start) <= time ? end(start) : start;
      }

      @Override
      public long nextStart(long start) {
        return calendar.next(start);
      }

      @Override
      public long end(long start) {
        return calendar.next(start);
      }
    };
  }
}
