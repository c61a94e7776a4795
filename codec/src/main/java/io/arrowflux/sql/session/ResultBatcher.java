package io.arrowflux.sql.session;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.dialect.Reading;
import io.arrowflux.value.Misfit;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the rows of a result into batches. After a failure it still yields the rows before it.
 *
 * @param <R> the driver's class for a row
 */
public final class ResultBatcher<R> {
  /** Moves one value from a row to its column, and returns about how many bytes it takes. */
  @FunctionalInterface
  public interface Cell<R> {
    long read(R row, PendingColumn column) throws Exception;
  }

  private final Query query;
  private final Cell<R>[] cells;
  private final PendingColumn[] columns;
  private @Nullable Schema schema;
  private long earlierRows;
  private int rows;
  private long bytes;

  @SuppressWarnings("unchecked") // an array, since it is read for every value
  public ResultBatcher(Query query, List<Reading> plan, IntFunction<Cell<R>> cellAt) {
    this.query = query;
    cells = (Cell<R>[]) IntStream.range(0, plan.size()).mapToObj(cellAt).toArray(Cell<?>[]::new);
    columns = plan.stream().map(PendingColumn::new).toArray(PendingColumn[]::new);
  }

  /** Whether some column's type is still to be inferred from the first batch's values. */
  public boolean isUndecided() {
    return Stream.of(columns).anyMatch(PendingColumn::isUndecided);
  }

  /**
   * A batch with no rows, which carries the schema. Types that are inferred are fixed now, from the
   * rows so far.
   *
   * @param all whether the result has no more rows
   */
  public RecordBatch header(boolean all) {
    for (PendingColumn column : columns) {
      List<@Nullable Object> values = List.of();
      int row = 0;
      try {
        values = column.decide(all);
        for (; row < Math.min(rows, values.size()); row++) {
          column.append(values.get(row));
        }
      } catch (Misfit | ArrowException | IllegalArgumentException | ArithmeticException e) {
        rows = 0;
        throw unfit(column.field(), row, e);
      }
    }
    schema = Schema.of(Stream.of(columns).map(PendingColumn::field).toList());
    return RecordBatch.builder(schema).build();
  }

  /** Adds a row, and returns whether the batch is now full. */
  public boolean add(R row) throws Exception {
    long size = 0;
    int at = 0;
    try {
      for (; at < columns.length; at++) {
        size += cells[at].read(row, columns[at]);
      }
    } catch (Misfit
        | ArrowException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException e) {
      throw unfit(columns[at].field(), earlierRows + rows, e);
    }
    bytes += size;
    return ++rows >= query.maxRows() || bytes >= query.maxBytes();
  }

  /** How many rows like those gathered so far would fill a batch. */
  public int rowsPerBatch() {
    long rowBytes = Math.max(1, bytes / Math.max(1, rows));
    return (int) Math.max(1, Math.min(query.maxRows(), query.maxBytes() / rowBytes));
  }

  /**
   * The rows gathered since the last call, or null if there are none. Call {@link #header} first.
   */
  public @Nullable RecordBatch take() {
    if (rows == 0) {
      return null;
    }
    var batch =
        RecordBatch.of(
            Objects.requireNonNull(schema),
            Stream.of(columns).map(column -> column.take(rows)).toList());
    earlierRows += rows;
    rows = 0;
    bytes = 0;
    return batch;
  }

  private static ArrowException unfit(Field field, long row, RuntimeException cause) {
    String detail =
        "the value in row %d cannot be read as %s (%s); cast it in the query, or choose another type with withType(\"%s\", ...)";
    String reason = String.valueOf(cause.getMessage()).replaceFirst("^mismatch: ", "");
    return new ArrowException(
            ArrowException.Kind.MISMATCH,
            detail.formatted(row, field.type(), reason, field.name()),
            cause)
        .inField(field.name());
  }
}
