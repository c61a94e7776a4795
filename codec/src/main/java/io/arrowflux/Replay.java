package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A stream that is computed from a resumable source, and resumes by computing it again from the
 * source's start.
 */
record Replay(Resumable source, String name, UnaryOperator<ArrowStream> operators)
    implements Resumable {
  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return source.read(
        Position.START,
        (start, in) -> {
          // Include the source's start position in the name: a source that has changed, or has lost
          // its oldest rows,
          // gives different results.
          String facts = name + " " + start;
          Position first =
              from.within(
                  "computed-" + UUID.nameUUIDFromBytes(facts.getBytes(StandardCharsets.UTF_8)),
                  0,
                  Long.MAX_VALUE);
          return scope.apply(first, from(first, operators.apply(in)));
        });
  }

  /** Passes over the rows before a position, and fails with GONE if the stream ends before it. */
  static ArrowStream from(Position first, ArrowStream whole) {
    return whole.transform(batches -> Flux.defer(() -> after(first, batches)));
  }

  private static Flux<RecordBatch> after(Position first, Flux<RecordBatch> batches) {
    var rows = new AtomicLong();
    return batches
        .<RecordBatch>handle(
            (batch, sink) -> {
              long skipped = Math.max(0, first.row() - rows.getAndAdd(batch.rowCount()));
              if (skipped == 0 || skipped < batch.rowCount()) {
                sink.next(batch.slice((int) skipped, batch.rowCount() - (int) skipped));
              }
            })
        .concatWith(Mono.fromRunnable(() -> first.within(first.stream(), 0, rows.get())));
  }
}
