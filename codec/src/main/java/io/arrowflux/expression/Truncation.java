package io.arrowflux.expression;

import io.arrowflux.schema.DataType;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the second, minute, hour, day, week, month or year that a time lies in, by a zone's clocks.
 */
public final class Truncation {
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.SECONDS,
          ChronoUnit.MINUTES,
          ChronoUnit.HOURS,
          ChronoUnit.DAYS,
          ChronoUnit.WEEKS,
          ChronoUnit.MONTHS,
          ChronoUnit.YEARS);

  private final DataType type;
  private final ChronoUnit unit;
  private final ZoneId zone;
  private final long nanosPerCount;

  /** Rows mostly follow one another in time, so the last second's answer is kept. */
  private long lastSecond = Long.MAX_VALUE;

  private long lastStart;

  /** Without a zone, it goes by the type's. */
  public Truncation(DataType type, ChronoUnit unit, @Nullable ZoneId zone) {
    Kind kind = Kind.of(type);
    if (!UNITS.contains(unit)) {
      throw new Misfit("the unit must be one of " + UNITS);
    } else if (!kind.isTimestamp() && kind != Kind.DATE) {
      throw new Misfit(type + " is no timestamp or date");
    } else if (zone != null && kind != Kind.INSTANT) {
      throw new Misfit(type + " has no time zone, so its time in " + zone + " is not known");
    }
    this.type = type;
    this.unit = unit;
    this.zone = zone != null ? zone : zoneOf(type);
    nanosPerCount = Counts.nanosPerCount(type);
  }

  public static Node of(Node operand, ChronoUnit unit, @Nullable ZoneId zone, String text) {
    var truncation = new Truncation(operand.type(), unit, zone);
    String fault = text + " is out of range";
    return operand.then(
        operand.type(),
        values -> {
          Outcome outcome = Outcome.of(values);
          long[] counts = values.longs();
          long[] starts = new long[counts.length];
          for (int row = 0; row < starts.length; row++) {
            try {
              starts[row] = outcome.isValid(row) ? truncation.start(counts[row]) : 0;
            } catch (ArithmeticException | DateTimeException | Misfit e) {
              outcome.fail(row, fault);
            }
          }
          return outcome.of(operand.type(), starts);
        });
  }

  /** The start of the unit that a count lies in. */
  public long start(long count) {
    long second = secondOf(count);
    if (second != lastSecond || second == Long.MAX_VALUE) {
      lastStart = countOf(startOf(Instant.ofEpochSecond(second)));
      lastSecond = second;
    }
    return lastStart;
  }

  /** The start of the next day, week, month or year. */
  public long next(long start) {
    return countOf(
        LocalDate.ofInstant(Instant.ofEpochSecond(secondOf(start)), zone)
            .plus(1, unit)
            .atStartOfDay(zone)
            .toEpochSecond());
  }

  /**
   * When the clocks go back, the repeated hour counts as two separate hours, since each has its own
   * offset.
   */
  private long startOf(Instant time) {
    if (unit.isTimeBased()) {
      long local = time.getEpochSecond() + zone.getRules().getOffset(time).getTotalSeconds();
      return time.getEpochSecond() - Math.floorMod(local, unit.getDuration().toSeconds());
    }
    LocalDate day = LocalDate.ofInstant(time, zone);
    LocalDate first =
        switch (unit) {
          case WEEKS -> day.with(DayOfWeek.MONDAY);
          case MONTHS -> day.withDayOfMonth(1);
          case YEARS -> day.withDayOfYear(1);
          default -> day;
        };
    return first.atStartOfDay(zone).toEpochSecond();
  }

  private long secondOf(long count) {
    long second = TimeUnit.NANOSECOND.perSecond();
    return nanosPerCount > second
        ? count * (nanosPerCount / second)
        : Math.floorDiv(count, second / nanosPerCount);
  }

  private long countOf(long seconds) {
    long second = TimeUnit.NANOSECOND.perSecond();
    return Counts.valid(
        type,
        nanosPerCount > second
            ? seconds / (nanosPerCount / second)
            : Math.multiplyExact(seconds, second / nanosPerCount));
  }

  private static ZoneId zoneOf(DataType type) {
    try {
      return type instanceof DataType.Timestamp timestamp
          ? timestamp.zone().orElse(ZoneOffset.UTC)
          : ZoneOffset.UTC;
    } catch (DateTimeException unknown) {
      throw new Misfit("java.time does not know the zone of " + type);
    }
  }
}
