package io.arrowflux.r2dbc;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.ResultBatcher;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import io.r2dbc.spi.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Gathers the rows of one statement into batches, the first of which has only the schema. */
final class R2dbcCursor {
  private final Query query;
  private final Dialect dialect;
  private final List<RecordBatch> due = new ArrayList<>();
  private @Nullable ResultBatcher<Row> batcher;
  private @Nullable Result current;
  private boolean hasSentHeader;
  private boolean full;

  R2dbcCursor(Query query, Dialect dialect) {
    this.query = query;
    this.dialect = dialect;
  }

  /**
   * Emits nothing if the statement has no rows, since R2DBC describes the columns only along with a
   * row.
   */
  Flux<RecordBatch> read(Statement statement, Runnable beforeLast) {
    return Flux.from(statement.execute())
        .concatMap(result -> result.map((row, columns) -> add(result, row, columns)), 0)
        .filter(batches -> !batches.isEmpty())
        .concatMap(Flux::fromIterable, 0)
        .onErrorResume(failure -> Flux.fromIterable(rest(false)).concatWith(Mono.error(failure)))
        .concatWith(
            Flux.defer(
                () -> {
                  beforeLast.run();
                  return Flux.fromIterable(rest(true));
                }));
  }

  /** The header for the columns of a statement whose one row is of no interest. */
  Mono<RecordBatch> headerOf(Statement statement) {
    return Flux.from(statement.execute())
        .concatMap(
            result ->
                result.map(
                    (row, columns) -> R2dbcCells.batcher(query, dialect, columns).header(true)))
        .singleOrEmpty();
  }

  /**
   * Copies a row, which is valid only during this call. A full batch is held until the next row
   * arrives, which shows that it is not the last batch.
   */
  @SuppressWarnings("ReferenceEquality") // results are compared by identity
  private List<RecordBatch> add(Result result, Row row, RowMetadata columns) {
    if (current != null && current != result) {
      throw Query.severalResults();
    }
    current = result;
    if (batcher == null) {
      batcher = R2dbcCells.batcher(query, dialect, columns);
    }
    if (full || (!hasSentHeader && !batcher.isUndecided())) {
      flush(batcher, false);
    }
    try {
      full = batcher.add(row);
    } catch (Exception e) {
      throw Exceptions.propagate(e);
    }
    return takeDue();
  }

  private List<RecordBatch> rest(boolean all) {
    if (batcher != null) {
      flush(batcher, all);
    }
    return takeDue();
  }

  private void flush(ResultBatcher<Row> rows, boolean all) {
    if (!hasSentHeader) {
      hasSentHeader = true;
      due.add(rows.header(all));
    }
    Optional.ofNullable(rows.take()).ifPresent(due::add);
  }

  private List<RecordBatch> takeDue() {
    List<RecordBatch> batches = due.isEmpty() ? List.of() : List.copyOf(due);
    due.clear();
    return batches;
  }
}
