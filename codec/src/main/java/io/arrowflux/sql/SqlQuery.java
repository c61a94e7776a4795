package io.arrowflux.sql;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * A query whose result is read as Arrow. It is immutable, and runs anew for each subscription. Rows
 * are fetched as batches are demanded. {@code ArrowJdbc} and {@code ArrowR2dbc} make these; the
 * interface is not for you to implement.
 *
 * <pre>{@code
 * Flux<RecordBatch> batches = query.batches();
 * Flux<ByteBuffer> bytes = query.open(in -> ArrowFlux.encode(in));
 * ArrowSource served = query::open;
 * }</pre>
 *
 * <p>A failure of the database arrives as the driver's own exception. A type that is not known, or
 * a value that its Arrow type cannot hold, is an {@link io.arrowflux.error.ArrowException} that
 * names the column. The rows before a failure are delivered first.
 */
public interface SqlQuery {
  /**
   * Runs the query, and calls the scope once the schema is known. The scope may subscribe to the
   * batches once. The query's resources are released when the scope's result ends.
   */
  <T> Flux<T> open(Function<ArrowStream, ? extends Publisher<T>> scope);

  /** Runs the query. An empty result is one batch with no rows, so that it keeps its schema. */
  Flux<RecordBatch> batches();

  /**
   * Reads a column as this type, in place of the one that the driver's metadata gives. Any column
   * can be read as {@link DataType#UTF8}. The name is matched in any letter case, unless several
   * columns differ only by case.
   */
  SqlQuery withType(String column, DataType type);

  /** Ends a batch at this many rows. The default is 8,192. */
  SqlQuery withMaxRows(int maxRows);

  /** Ends a batch once its values take about this many bytes. The default is 4 MiB. */
  SqlQuery withMaxBytes(long maxBytes);
}
