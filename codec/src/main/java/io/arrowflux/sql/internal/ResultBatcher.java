package io.arrowflux.sql.internal;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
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
  private final Schema schema;
  private final Cell<R>[] cells;
  private final List<UnaryOperator<Object>> conversions;
  private PendingColumn[] columns;
  private int rows;
  private long bytes;
  private boolean spoilt;

  @SuppressWarnings("unchecked") // an array, since it is read for every value
  public ResultBatcher(Query query, List<ResultColumn> plan, IntFunction<Cell<R>> cellAt) {
    this.query = query;
    schema = Schema.of(plan.stream().map(ResultColumn::field).toList());
    cells = (Cell<R>[]) IntStream.range(0, plan.size()).mapToObj(cellAt).toArray(Cell<?>[]::new);
    conversions =
        schema.fields().stream().map(field -> Conversions.forColumn(field.type())).toList();
    columns = emptyColumns();
  }

  /** A batch with no rows. */
  public RecordBatch header() {
    return RecordBatch.builder(schema).build();
  }

  /** Adds a row, and returns whether the batch is now full. */
  public boolean add(R row) throws Exception {
    spoilt = true;
    PendingColumn[] pending = columns;
    long size = 0;
    int at = 0;
    try {
      for (; at < pending.length; at++) {
        size += cells[at].read(row, pending[at]);
      }
    } catch (ArrowException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException e) {
      throw unfit(schema.field(at), e);
    }
    spoilt = false;
    bytes += size;
    return ++rows >= query.maxRows() || bytes >= query.maxBytes();
  }

  /** How many rows like those gathered so far would fill a batch. */
  public int rowsPerBatch() {
    long rowBytes = Math.max(1, bytes / Math.max(1, rows));
    return (int) Math.max(1, Math.min(query.maxRows(), query.maxBytes() / rowBytes));
  }

  /** The rows gathered since the last call, or null if there are none. */
  public @Nullable RecordBatch take() {
    if (rows == 0) {
      return null;
    }
    List<Column> built =
        Stream.of(columns)
            .map(column -> spoilt ? column.buildFirst(rows) : column.build())
            .toList();
    columns = emptyColumns();
    Stream.of(columns).forEach(column -> column.builder().reserve(rows));
    rows = 0;
    bytes = 0;
    return RecordBatch.of(schema, built);
  }

  private PendingColumn[] emptyColumns() {
    return IntStream.range(0, cells.length)
        .mapToObj(i -> new PendingColumn(schema.field(i).type(), conversions.get(i)))
        .toArray(PendingColumn[]::new);
  }

  private static ArrowException unfit(Field field, RuntimeException cause) {
    String detail =
        "a value cannot be read as %s (%s); cast it in the query, or choose another type with"
            + " withType(\"%s\", ...)";
    String reason = String.valueOf(cause.getMessage()).replaceFirst("^mismatch: ", "");
    return new ArrowException(MISMATCH, detail.formatted(field.type(), reason, field.name()), cause)
        .inField(field.name());
  }
}
