package io.arrowflux.sql.internal;

import io.arrowflux.column.RecordBatch;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** One run of a query by one driver. Making it acquires nothing. */
public interface Execution {
  /** Runs the query: first a batch with no rows, which tells the schema, then the result. */
  Flux<RecordBatch> run();

  /** Releases whatever {@link #run} has acquired, or is still acquiring. */
  Mono<Void> close(SignalType outcome);
}
