package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A stream that is computed from a resumable source, and resumes by computing it again from the
 * source's start.
 */
record Replay(Resumable source, String name, UnaryOperator<ArrowStream> operators)
    implements Resumable {
  private static final String NAME_PREFIX = "computed-";

  /** Files and computed streams. They are known by name, since they may be another server's. */
  private static final Pattern ENDS_FOR_GOOD =
      Pattern.compile("(" + ResumablePath.NAME_PREFIX + "|" + NAME_PREFIX + ")[-0-9a-f]{36}");

  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    return source.read(
        Position.START,
        (start, in) -> {
          if (start.row() > 0) {
            throw ArrowException.Kind.GONE.because(
                "%s cannot be computed, since its source has lost its first %d rows",
                name, start.row());
          }
          Position first = from.within(nameFor(start), 0, Long.MAX_VALUE);
          ArrowStream rows = mayGrow(start) ? in.transform(this::withoutEnd) : in;
          return scope.apply(first, from(first, operators.apply(rows)));
        });
  }

  private String nameFor(Position start) {
    String facts = name + " " + start.stream();
    return NAME_PREFIX + UUID.nameUUIDFromBytes(facts.getBytes(StandardCharsets.UTF_8));
  }

  private boolean mayGrow(Position start) {
    return !(source instanceof Finished) && !ENDS_FOR_GOOD.matcher(start.stream()).matches();
  }

  /**
   * The end of a source closes all open windows. If the source then grew, a replay would have other
   * rows at the positions of those windows.
   */
  private Flux<RecordBatch> withoutEnd(Flux<RecordBatch> batches) {
    return batches.concatWith(
        Mono.error(
            () ->
                ArrowException.Kind.UNSUPPORTED.because(
                    "the source of %s has ended, but might grow, so its last results are not known; call finished() on a source that gets no more rows, or following() on a recording that does",
                    name)));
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
