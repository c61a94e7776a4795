package io.arrowflux.column;

import io.arrowflux.memory.Bitmap;
import io.arrowflux.memory.Bytes;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import java.time.Period;
import org.jspecify.annotations.Nullable;

/** Calendar intervals: months; days and milliseconds; or months, days and nanoseconds. */
final class IntervalColumn extends FixedWidthColumn {
  private static final long NANOS_PER_MILLI = 1_000_000;

  IntervalColumn(DataType type, int length, @Nullable Bitmap validity, Bytes values, int width) {
    super(type, length, validity, values, width);
  }

  static int[] partWidths(DataType.Interval type) {
    return switch (type.unit()) {
      case YEAR_MONTH -> new int[] {Integer.BYTES};
      case DAY_TIME -> new int[] {Integer.BYTES, Integer.BYTES};
      case MONTH_DAY_NANO -> new int[] {Integer.BYTES, Integer.BYTES, Long.BYTES};
    };
  }

  @Override
  Object value(int row) {
    int at = row * width;
    return switch (((DataType.Interval) type).unit()) {
      case YEAR_MONTH -> new CalendarInterval(values.getInt(at), 0, 0);
      case DAY_TIME ->
          new CalendarInterval(
              0, values.getInt(at), values.getInt(at + Integer.BYTES) * NANOS_PER_MILLI);
      case MONTH_DAY_NANO ->
          new CalendarInterval(
              values.getInt(at),
              values.getInt(at + Integer.BYTES),
              values.getLong(at + Long.BYTES));
    };
  }

  static final class Builder extends SlotBuilder {
    Builder(Field field) {
      super(field);
    }

    @Override
    @SuppressWarnings("JavaPeriodGetDays") // the months are taken too
    void addValue(Object value) {
      if (value instanceof CalendarInterval interval) {
        add(interval);
      } else if (value instanceof Period period
          && period.toTotalMonths() == (int) period.toTotalMonths()) {
        add(new CalendarInterval((int) period.toTotalMonths(), period.getDays(), 0));
      } else {
        throw cannotHold(value);
      }
    }

    private void add(CalendarInterval value) {
      int millis = (int) (value.nanos() / NANOS_PER_MILLI);
      DataType.Interval.Unit unit = ((DataType.Interval) field.type()).unit();
      if (unit == DataType.Interval.Unit.MONTH_DAY_NANO) {
        values.appendInt(value.months());
        values.appendInt(value.days());
        values.appendLong(value.nanos());
      } else if (unit == DataType.Interval.Unit.YEAR_MONTH
          && value.days() == 0
          && value.nanos() == 0) {
        values.appendInt(value.months());
      } else if (unit == DataType.Interval.Unit.DAY_TIME
          && value.months() == 0
          && millis * NANOS_PER_MILLI == value.nanos()) {
        values.appendInt(value.days());
        values.appendInt(millis);
      } else {
        throw cannotHold(value);
      }
      countValue();
    }
  }
}
