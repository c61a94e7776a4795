package io.arrowflux;

import io.arrowflux.column.Column;
import io.arrowflux.column.Expr;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.expression.Node;
import io.arrowflux.flux.Pace;
import io.arrowflux.pipeline.Computation;
import io.arrowflux.pipeline.Computing;
import io.arrowflux.pipeline.Evaluating;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.math.RoundingMode;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    return keeping(batch -> batch.filter(row -> keep.test(batch, row)));
  }

  /**
   * Keeps the rows in which a boolean column is true. A null counts as false.
   *
   * @throws ArrowException if there is no such column
   */
  public ArrowStream filter(String booleanColumn) {
    int position = schema.indexOf(booleanColumn);
    // Fails before the first batch if the column is missing or cannot be read as booleans.
    var unused = conformTo(Schema.of(Field.nullable(booleanColumn, DataType.BOOL)));
    return keeping(batch -> checked(batch).filter(batch.column(position)));
  }

  /**
   * Keeps the rows in which a test is true. A null counts as false.
   *
   * @throws ArrowException at once, if the test does not suit the columns
   */
  public ArrowStream filter(Expr test) {
    Supplier<Node> bound = () -> Layouts.of(test).bindTest(schema);
    var unused = bound.get();
    return computing(
        schema,
        () ->
            new Evaluating(
                schema,
                bound.get(),
                (batch, mask) -> {
                  RecordBatch kept = batch.filter(mask);
                  return kept.rowCount() == 0 ? null : kept;
                }));
  }

  /**
   * Computes a nullable column, in place of the one with the same name or else at the end.
   *
   * @throws ArrowException at once, if the expression does not suit the columns
   */
  public ArrowStream withColumn(String name, Expr value) {
    Field field = Field.nullable(name, Layouts.of(value).bind(schema).type());
    return computing(
        schema.withField(field),
        () ->
            new Evaluating(
                schema,
                Layouts.of(value).bind(schema),
                (batch, column) -> batch.withColumn(field, column)));
  }

  /** Groups the rows by these columns, to aggregate them. With none, all rows are one group. */
  public Grouping groupBy(String... keyColumns) {
    return new Grouping(this, List.of(keyColumns));
  }

  /**
   * Adds a table's other columns to each row whose key it has, and drops the other rows. A key that
   * contains a null matches nothing.
   *
   * @param keyColumns this stream's key columns, if their names differ from the table's
   * @throws ArrowException at once, if the keys cannot be compared, or a column to be added has the
   *     same name as one of the stream's
   */
  public ArrowStream innerJoin(LookupTable table, String... keyColumns) {
    return table.joinTo(this, keyColumns, false);
  }

  /** As {@link #innerJoin}, but keeps the other rows, with nulls for the table's columns. */
  public ArrowStream leftJoin(LookupTable table, String... keyColumns) {
    return table.joinTo(this, keyColumns, true);
  }

  /** Gives one column another name, without a copy. */
  public ArrowStream rename(String name, String newName) {
    return new ArrowStream(
        schema.rename(name, newName), batches.map(batch -> batch.rename(name, newName)));
  }

  /** Leaves out the named columns, without a copy. */
  public ArrowStream drop(String... names) {
    Set<Integer> dropped = Stream.of(names).map(schema::indexOf).collect(Collectors.toSet());
    return select(
        IntStream.range(0, schema.fields().size()).filter(i -> !dropped.contains(i)).toArray());
  }

  /**
   * Gives the rows another schema, as {@link RecordBatch#conformTo} does. Each batch may have a
   * schema of its own, and errors count rows from the start of the stream.
   *
   * @throws ArrowException at once, if a required column is missing or two types can never convert
   */
  public ArrowStream conformTo(Schema target) {
    return conformTo(target, RoundingMode.UNNECESSARY);
  }

  /**
   * As {@link #conformTo(Schema)}, and rounds as {@link Column#cast(DataType, RoundingMode)} does.
   */
  public ArrowStream conformTo(Schema target, RoundingMode rounding) {
    var unused = new Conforming(schema, target, rounding);
    return new ArrowStream(
        target, Flux.defer(() -> batches.map(new Conforming(schema, target, rounding))));
  }

  /**
   * Keeps the rows at some positions of the stream, then cancels. Those past its end are ignored.
   *
   * @throws IllegalArgumentException if a position is negative, or less than the one before
   */
  public ArrowStream take(long... positions) {
    long[] wanted = positions.clone();
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i] < (i == 0 ? 0 : wanted[i - 1])) {
        throw new IllegalArgumentException("a stream cannot go back to row " + wanted[i]);
      }
    }
    return transform(
        all -> wanted.length == 0 ? Flux.empty() : Flux.defer(() -> rowsAt(all, wanted)));
  }

  /** Keeps the first rows, without a copy, then cancels. */
  public ArrowStream limit(long rows) {
    return slice(0, rows);
  }

  /**
   * Divides the rows among several streams, which are emitted as they appear. Unlike {@link
   * Flux#groupBy} it does not hang when nobody subscribes to a partition: it fails once its limits
   * are exceeded.
   *
   * <pre>{@code
   * in.partition(Partitioning.byKey("sym")).flatMap(this::store, Integer.MAX_VALUE)
   * }</pre>
   */
  public Flux<Partition> partition(Partitioning partitioning) {
    return partitioning.applyTo(this);
  }

  /** Shares one subscription to this stream among subscribers who come and go. */
  public Broadcast broadcast() {
    return broadcast(0);
  }

  /**
   * A broadcast that keeps up to {@code windowBytes} of its latest batches, for readers who resume.
   */
  public Broadcast broadcast(long windowBytes) {
    if (windowBytes < 0) {
      throw new IllegalArgumentException("windowBytes cannot be " + windowBytes);
    }
    return new Broadcast(this, windowBytes);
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
   * @throws ArrowException if the two streams have different fields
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
    return of(schema, operators.apply(Pace.ofContext(batches)));
  }

  @Override
  public String toString() {
    return "stream of " + schema;
  }

  ArrowStream computing(Schema result, Supplier<Computation> computations) {
    return new ArrowStream(result, Computing.of(batches, computations));
  }

  private ArrowStream keeping(UnaryOperator<RecordBatch> filter) {
    return transform(all -> all.map(filter).filter(batch -> batch.rowCount() > 0));
  }

  private static Flux<RecordBatch> rowsAt(Flux<RecordBatch> batches, long[] positions) {
    var seen = new AtomicLong();
    LongBuffer left = LongBuffer.wrap(positions);
    return batches.handle(
        (batch, sink) -> {
          long first = seen.getAndAdd(batch.rowCount());
          IntStream.Builder rows = IntStream.builder();
          while (left.hasRemaining() && left.get(left.position()) < seen.get()) {
            rows.add((int) (left.get() - first));
          }
          int[] taken = rows.build().toArray();
          if (taken.length > 0) {
            sink.next(batch.take(taken));
          }
          if (!left.hasRemaining()) {
            sink.complete();
          }
        });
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
