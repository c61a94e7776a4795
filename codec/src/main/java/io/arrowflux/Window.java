package io.arrowflux;

import io.arrowflux.aggregate.Spans;
import io.arrowflux.aggregate.Windowing;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.expression.Truncation;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Misfit;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into windows, by the time in a timestamp column. A window is emitted when a row's
 * time has passed its end by the lateness. Immutable: each {@code with} method returns a changed
 * copy.
 *
 * <p>A row whose window has closed, or that has no time, fails the stream unless {@link
 * #withLateRows} takes it.
 */
public final class Window {
  /**
   * Limits how many windows may overlap, because each row is added to every window that contains
   * it.
   */
  private static final int MOST_OVERLAPS = 10_000;

  private final String column;
  private final Function<DataType, Spans> spans;
  private final Duration lateness;
  private final @Nullable Consumer<RecordBatch> lateRows;
  private final @Nullable Duration idleTimeout;

  private Window(
      String column,
      Function<DataType, Spans> spans,
      Duration lateness,
      @Nullable Consumer<RecordBatch> lateRows,
      @Nullable Duration idleTimeout) {
    this.column = Objects.requireNonNull(column, "column");
    this.spans = spans;
    this.lateness = lateness;
    this.lateRows = lateRows;
    this.idleTimeout = idleTimeout;
  }

  /** Windows of one size that follow one another, counted from the start of 1970 in UTC. */
  public static Window tumbling(String timeColumn, Duration size) {
    return hopping(timeColumn, size, size);
  }

  /**
   * Windows of one size, of which one starts every {@code hop}. A row counts in each that it lies
   * in.
   */
  public static Window hopping(String timeColumn, Duration size, Duration hop) {
    if (hop.compareTo(Duration.ZERO) <= 0
        || hop.compareTo(size) > 0
        || size.dividedBy(MOST_OVERLAPS).compareTo(hop) > 0) {
      throw new IllegalArgumentException(
          "a window's size must be positive, and from 1 to %d hops; found %s and %s"
              .formatted(MOST_OVERLAPS, size, hop));
    }
    return new Window(
        timeColumn,
        type ->
            Spans.regular(
                counts(size, type, RoundingMode.UNNECESSARY),
                counts(hop, type, RoundingMode.UNNECESSARY)),
        Duration.ZERO,
        null,
        null);
  }

  /**
   * Each day, week, month or year, by the clocks of the column's zone. A day may have 23 or 25
   * hours.
   */
  public static Window calendar(String timeColumn, ChronoUnit unit) {
    if (!unit.isDateBased()) {
      throw new IllegalArgumentException("use tumbling windows for " + unit);
    }
    return new Window(
        timeColumn,
        type -> Spans.ofCalendar(new Truncation(type, unit, null)),
        Duration.ZERO,
        null,
        null);
  }

  /**
   * Keeps each window open for this long after its end, in event time, for rows that are out of
   * order. Default: 0.
   */
  public Window withLateness(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("the lateness cannot be " + time);
    }
    return new Window(column, spans, time, lateRows, idleTimeout);
  }

  /**
   * Gives late rows, which count in no window, to a handler that must not block. By default they
   * fail the stream.
   */
  public Window withLateRows(Consumer<RecordBatch> handler) {
    return new Window(
        column, spans, lateness, Objects.requireNonNull(handler, "handler"), idleTimeout);
  }

  /**
   * If no row arrives for this long, event time is assumed to have advanced with the clock since
   * the last row, and a timer closes the windows. By default a window closes only on a later row or
   * at the end of the stream.
   */
  public Window withIdleTimeout(Duration time) {
    if (time.compareTo(Duration.ZERO) <= 0) {
      throw new IllegalArgumentException("the idle timeout must be positive, not " + time);
    }
    return new Window(column, spans, lateness, lateRows, time);
  }

  Windowing.Rules rulesFor(Schema schema) {
    DataType type = LayoutKind.decoded(schema.field(column).type());
    try {
      if (!(type instanceof DataType.Timestamp)) {
        throw new Misfit("it is no timestamp");
      }
      return new Windowing.Rules(
          column,
          spans.apply(type),
          counts(lateness, type, RoundingMode.CEILING),
          lateRows,
          idleTimeout);
    } catch (Misfit misfit) {
      throw ArrowException.Kind.MISMATCH
          .because("these windows do not suit %s: %s", type, misfit.getMessage())
          .inField(column);
    }
  }

  private static long counts(Duration time, DataType type, RoundingMode rounding) {
    try {
      return Counts.of(time, new DataType.Duration(((DataType.Timestamp) type).unit()), rounding);
    } catch (Misfit misfit) {
      throw new Misfit("its unit cannot count " + time);
    }
  }
}
