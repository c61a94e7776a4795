package io.arrowflux.aggregate;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Take;
import io.arrowflux.error.ArrowException;
import io.arrowflux.expression.Node;
import io.arrowflux.expression.Term;
import io.arrowflux.layout.FixedLayout;
import io.arrowflux.layout.Layout;
import io.arrowflux.pipeline.Computation;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Misfit;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates in windows of event time. The watermark is the latest time so far, less the lateness.
 * It moves with each row, so nothing depends on the batches. A window closes when the watermark
 * reaches its end, and a row is late if a window that it belongs to has closed.
 */
public final class Windowing implements Computation {
  /**
   * The results of windows that one input batch closes are joined into batches of about this many
   * rows.
   */
  private static final int ROWS_PER_BATCH = 4096;

  /** The state's size is checked after this many placements of a row in a window. */
  private static final int PLACEMENTS_AT_ONCE = 1 << 16;

  /**
   * What a user has asked of the windows.
   *
   * @param lateness in counts of the time's unit
   * @param lateRows null if a late row is an error
   * @param idleTimeout null if only rows move the watermark
   */
  public record Rules(
      String column,
      Spans spans,
      long lateness,
      @Nullable Consumer<RecordBatch> lateRows,
      @Nullable Duration idleTimeout) {}

  private record Window(long start, long end, KeyedState state) {}

  /** The rows of one window, among those that are being placed. */
  private record Members(long end, IntStream.Builder rows) {}

  private final Plan plan;
  private final Rules rules;
  private final Node time;
  private final Schema schema;
  private final NavigableMap<Long, Window> open = new TreeMap<>();
  private long latest = Long.MIN_VALUE;
  private long watermark = Long.MIN_VALUE;
  private long bytes;
  private long keys;

  private @Nullable RecordBatch batch;
  private @Nullable FixedLayout times;

  /**
   * The placements in this turn of work. A turn is limited, so that a cancellation is noticed soon.
   */
  private long placed;

  private int row;
  private long rowsBefore;

  public Windowing(Plan plan, Rules rules) {
    this.plan = plan;
    this.rules = rules;
    time = Term.column(rules.column).bindDecoded(plan.source);
    schema =
        plan.schemaAfter(
            List.of(
                Field.required("window_start", time.type()),
                Field.required("window_end", time.type())));
  }

  public Schema schema() {
    return schema;
  }

  @Override
  public void accept(RecordBatch next) {
    plan.source.requireSameFields(next.schema());
    batch = next.rowCount() == 0 ? null : next;
  }

  @Override
  public void finish() {
    watermark = Long.MAX_VALUE;
  }

  @Override
  public boolean hasWork() {
    return batch != null || hasClosedWindow();
  }

  /** Any row may close a window of many keys, or belong to many windows. */
  @Override
  public boolean isHeavy() {
    return keys >= ROWS_PER_BATCH
        || (batch != null
            && (Computation.isLarge(batch)
                || (double) batch.rowCount() * (double) Math.max(open.size(), rules.spans.overlap())
                    >= 4L * ROWS_PER_BATCH));
  }

  @Override
  public void work(Consumer<RecordBatch> out) {
    List<RecordBatch> closed = new ArrayList<>();
    try {
      placed = 0;
      for (long rows = 0;
          hasWork() && rows < ROWS_PER_BATCH && placed < 4L * PLACEMENTS_AT_ONCE; ) {
        if (hasClosedWindow()) {
          closed.add(takeClosed());
          rows += closed.get(closed.size() - 1).rowCount();
        } else {
          place(Objects.requireNonNull(batch));
        }
      }
    } finally {
      if (!closed.isEmpty()) {
        out.accept(RecordBatch.concat(closed));
      }
    }
  }

  /**
   * How long to wait for input before closing a window. While no rows arrive, event time is taken
   * to advance with the wall clock.
   */
  @Override
  public @Nullable Duration patience() {
    if (rules.idleTimeout == null || open.isEmpty()) {
      return null;
    }
    Duration untilEnd =
        Duration.ofNanos(Counts.nanosPerCount(time.type()))
            .multipliedBy(Math.max(0, open.firstEntry().getValue().end - lessLateness(latest)));
    return Collections.max(List.of(rules.idleTimeout, untilEnd));
  }

  @Override
  public void onSilence(Duration silence) {
    watermark = Math.max(watermark, open.firstEntry().getValue().end);
  }

  private boolean hasClosedWindow() {
    return !open.isEmpty() && open.firstEntry().getValue().end <= watermark;
  }

  private RecordBatch takeClosed() {
    Window window = open.firstEntry().getValue();
    RecordBatch results = window.state.takeResults(schema, window.start, window.end);
    if (!window.state.hasResults()) {
      open.remove(window.start);
      bytes -= window.state.bytes();
      keys -= window.state.keyCount();
    }
    return results;
  }

  /**
   * Puts rows into their windows, up to the first row that closes a window or is late. If the first
   * row is late, it hands over the run of late rows instead.
   */
  private void place(RecordBatch rows) {
    if (times == null) {
      times = (FixedLayout) time.evaluate(i -> Layouts.of(rows, i), rows.rowCount(), rowsBefore);
    }
    FixedLayout all = times;
    int from = row;
    Map<Long, Members> members = new LinkedHashMap<>();
    boolean late = false;
    long earliestEnd = open.isEmpty() ? Long.MAX_VALUE : open.firstEntry().getValue().end;
    try {
      for (int placements = 0;
          row < all.length && watermark < earliestEnd && placements < PLACEMENTS_AT_ONCE;
          row++) {
        long at = all.bits(row);
        long start = all.isValid(row) ? rules.spans.firstStart(at) : 0;
        boolean isLate = !all.isValid(row) || endOf(start, members) <= watermark;
        if (row > from && isLate != late) {
          break;
        }
        late = isLate;
        if (late) {
          requireHandler(all);
          continue;
        }
        earliestEnd = Math.min(earliestEnd, endOf(start, members));
        for (; start <= at; start = rules.spans.nextStart(start), placements++) {
          members
              .computeIfAbsent(
                  start, first -> new Members(rules.spans.end(first), IntStream.builder()))
              .rows
              .add(row - from);
        }
        latest = Math.max(latest, at);
        watermark = Math.max(watermark, lessLateness(latest));
      }
    } catch (ArithmeticException | DateTimeException | Misfit e) {
      throw ArrowException.Kind.MISMATCH
          .because("in row %d, the window of the time is out of range", rowsBefore + row)
          .inField(rules.column);
    }
    if (late) {
      Objects.requireNonNull(rules.lateRows).accept(rows.slice(from, row - from));
    } else {
      add(rows, from, all, members);
    }
    if (row == rows.rowCount()) {
      rowsBefore += row;
      row = 0;
      batch = null;
      times = null;
    }
  }

  private void add(RecordBatch rows, int from, FixedLayout all, Map<Long, Members> members) {
    long first = rowsBefore + from;
    List<Layout> inputs = plan.inputsOf(rows.slice(from, row - from), first);
    int count = row - from;
    members.forEach(
        (start, each) -> {
          int[] own = each.rows.build().toArray();
          placed += own.length;
          long[] at = new long[own.length];
          Arrays.setAll(at, i -> all.bits(from + own[i]));
          Window known = open.get(start);
          KeyedState state = known == null ? new KeyedState(plan) : known.state;
          bytes -= known == null ? 0 : state.bytes();
          keys -= state.keyCount();
          open.put(start, new Window(start, each.end, state));
          state.add(
              own.length == count
                  ? inputs
                  : inputs.stream().map(input -> Take.rows(input, own)).toList(),
              own.length,
              i -> first + own[i],
              at);
          bytes += state.bytes();
          keys += state.keyCount();
          plan.requireWithinLimit(bytes, keys);
        });
  }

  private long endOf(long start, Map<Long, Members> members) {
    Members known = members.get(start);
    return known == null ? rules.spans.end(start) : known.end;
  }

  private long lessLateness(long at) {
    return at < Long.MIN_VALUE + rules.lateness ? Long.MIN_VALUE : at - rules.lateness;
  }

  private void requireHandler(FixedLayout all) {
    if (rules.lateRows == null) {
      String why =
          all.isValid(row)
              ? "comes too late: a window for its time %s has closed, and the latest time is %s; set withLateness or withLateRows"
                  .formatted(
                      Counts.toValue(all.type, all.bits(row)), Counts.toValue(all.type, latest))
              : "has no time; filter such rows out, or set withLateRows";
      throw ArrowException.Kind.MISMATCH
          .because("row %d %s", rowsBefore + row, why)
          .inField(rules.column);
    }
  }
}
