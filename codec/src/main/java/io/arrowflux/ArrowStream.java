package io.arrowflux;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;

/**
 * A schema and its batches. Each operator returns a new stream with the right schema, whether or
 * not a batch ever comes, and honours demand.
 *
 * <pre>{@code
 * ArrowStream slim = in.select("sym", "bid").rebatch(10_000);
 * }</pre>
 */
public final class ArrowStream {
  private final Schema schema;
  private final Flux<RecordBatch> batches;

  private ArrowStream(Schema schema, Flux<RecordBatch> batches) {
    this.schema = schema;
    this.batches = batches;
  }

  /** A stream of batches that have this schema's fields. */
  public static ArrowStream of(Schema schema, Publisher<RecordBatch> batches) {
    return new ArrowStream(Objects.requireNonNull(schema, "schema"), Flux.from(batches));
  }

  /** The columns' names and types. */
  public Schema schema() {
    return schema;
  }

  /** The batches. Those of a decoded stream can be subscribed to once, within its scope. */
  public Flux<RecordBatch> batches() {
    return batches;
  }

  /**
   * Keeps the named columns, in the order given, without a copy.
   *
   * @throws ArrowException listing the columns, if none or several have one of the names
   */
  public ArrowStream select(String... names) {
    return select(Stream.of(names).mapToInt(schema::indexOf).toArray());
  }

  /** Keeps the columns at the given positions, in the order given, without a copy. */
  public ArrowStream select(int... positions) {
    int[] kept = positions.clone();
    return new ArrowStream(schema.select(kept), batches.map(batch -> checked(batch).select(kept)));
  }

  /** Keeps the rows that pass a test. A batch in which none does is dropped. */
  public ArrowStream filter(RowPredicate keep) {
    return transform(
        all ->
            all.map(batch -> batch.filter(row -> keep.test(batch, row)))
                .filter(batch -> batch.rowCount() > 0));
  }

  /**
   * Computes a column for each batch, in place of the one with the same name or else at the end.
   */
  public ArrowStream withColumn(Field field, Function<RecordBatch, Column> compute) {
    return new ArrowStream(
        schema.withField(field),
        batches.map(batch -> batch.withColumn(field, compute.apply(batch))));
  }

  /** Keeps up to {@code count} rows from row {@code from} on, without a copy, then cancels. */
  public ArrowStream slice(long from, long count) {
    if (from < 0 || count < 0) {
      throw new IllegalArgumentException("cannot take " + count + " rows from row " + from);
    }
    long end = Operators.addCap(from, count);
    return transform(
        all ->
            count == 0
                ? Flux.empty()
                : all.transformDeferred(each -> rowsBetween(each, from, end)));
  }

  /**
   * This stream's batches, then another's.
   *
   * @throws ArrowException if the other has other fields
   */
  public ArrowStream concatWith(ArrowStream other) {
    schema.requireSameFields(other.schema);
    return transform(first -> first.concatWith(other.batches));
  }

  /** Regroups the rows into batches of this many; see {@link #rebatch(RebatchOptions)}. */
  public ArrowStream rebatch(int rows) {
    return rebatch(RebatchOptions.ofRows(rows));
  }

  /**
   * Regroups the rows, splitting without a copy and joining with one. Differing dictionaries are
   * merged, and a batch ends early where its indices or offsets could not hold more. A slow
   * consumer only slows the source, and rows gathered before an error are delivered before it.
   */
  public ArrowStream rebatch(RebatchOptions options) {
    return transform(options::applyTo);
  }

  /** Applies Reactor operators that leave the columns as they are. */
  public ArrowStream transform(
      Function<Flux<RecordBatch>, ? extends Publisher<RecordBatch>> operators) {
    return of(schema, operators.apply(batches));
  }

  @Override
  public String toString() {
    return "stream of " + schema;
  }

  private RecordBatch checked(RecordBatch batch) {
    schema.requireSameFields(batch.schema());
    return batch;
  }

  private static Flux<RecordBatch> rowsBetween(Flux<RecordBatch> batches, long from, long end) {
    var seen = new AtomicLong();
    return batches.handle(
        (batch, sink) -> {
          long first = seen.getAndAdd(batch.rowCount());
          long start = Math.max(from, first);
          long stop = Math.min(end, seen.get());
          if (start < stop) {
            sink.next(batch.slice((int) (start - first), (int) (stop - start)));
          }
          if (stop == end) {
            sink.complete();
          }
        });
  }
}
