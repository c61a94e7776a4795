package io.arrowflux.rows;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Gathering;
import io.arrowflux.flux.Scattering;
import io.arrowflux.schema.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * Maps a record class to batches and back. It is immutable and safe to share.
 *
 * <pre>{@code
 * Rows<Trade> rows = Rows.of(Trade.class);
 * Flux<ByteBuffer> bytes = ArrowFlux.encode(rows.stream(trades));
 * Flux<Trade> again = ArrowFlux.decode(bytes).transform(rows.fromBatches());
 * }</pre>
 *
 * <p>A component may be a primitive or its box, String, byte[], an enum, BigDecimal, BigInteger,
 * UUID, a java.time value, a record, or a List, Set, Map or array of these. Only primitives are
 * never null. {@link ArrowField} overrides names, scales and units.
 *
 * <p>Reading matches columns by name, ignores the others, and takes any type that holds the same
 * thing. A missing column, a null for a primitive or a value that does not fit is an {@link
 * ArrowException} that names the field.
 *
 * <h2>Pitfalls</h2>
 *
 * <p>A BigDecimal is read with its column's scale, and an OffsetDateTime or ZonedDateTime in its
 * column's zone: the same value as was written, but perhaps not {@code equals} to it.
 *
 * <p>On the module path, a record that is not public and exported needs {@code opens its.package to
 * io.arrowflux.codec}.
 *
 * @param <T> the record class
 */
public final class Rows<T extends Record> {
  private static final int DEFAULT_MAX_ROWS = 8192;
  private static final long DEFAULT_MAX_BYTES = 16 << 20;
  private static final Duration DEFAULT_MAX_WAIT = Duration.ofMillis(100);

  private final Class<T> type;
  private final Table table;
  private final int maxRows;
  private final long maxBytes;
  private final Duration maxWait;

  private Rows(Class<T> type, int maxRows, long maxBytes, Duration maxWait) {
    if (maxRows <= 0 || maxBytes <= 0) {
      throw new IllegalArgumentException(
          "a batch's limit must be positive, not " + Math.min(maxRows, maxBytes));
    }
    if (maxWait.isNegative() || maxWait.isZero()) {
      throw new IllegalArgumentException("maxWait must be positive, not " + maxWait);
    }
    this.type = type;
    this.table = Table.of(type);
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.maxWait = maxWait;
  }

  /**
   * The mapping of a record class. Only the first call for a class does any work.
   *
   * @throws IllegalArgumentException naming a component that cannot be mapped
   */
  public static <T extends Record> Rows<T> of(Class<T> type) {
    return new Rows<>(type, DEFAULT_MAX_ROWS, DEFAULT_MAX_BYTES, DEFAULT_MAX_WAIT);
  }

  /** Ends a batch at this many rows. The default is 8,192. */
  public Rows<T> withMaxRows(int maxRows) {
    return new Rows<>(type, maxRows, maxBytes, maxWait);
  }

  /** Ends a batch once its values take about this many bytes. The default is 16 MiB. */
  public Rows<T> withMaxBytes(long maxBytes) {
    return new Rows<>(type, maxRows, maxBytes, maxWait);
  }

  /**
   * Ends a batch this long after its first row came, timed on {@code Schedulers.parallel()}. The
   * default is 100 ms.
   */
  public Rows<T> withMaxWait(Duration maxWait) {
    return new Rows<>(type, maxRows, maxBytes, maxWait);
  }

  /** The schema of the batches that this writes: one column per component, in order. */
  public Schema schema() {
    return table.schema();
  }

  /**
   * Gathers records into batches, for use with {@link Flux#transform}. A slow consumer only slows
   * the source, and rows gathered before an error are delivered before it.
   */
  public Function<Flux<T>, Flux<RecordBatch>> toBatches() {
    return records ->
        Gathering.gather(records, () -> new PendingBatch(table, maxRows, maxBytes), maxWait);
  }

  /**
   * Reads batches as records, for use with {@link Flux#transform}. It asks for one batch at a time,
   * and every sound row is delivered before an error.
   */
  public Function<Flux<RecordBatch>, Flux<T>> fromBatches() {
    return batches -> Scattering.scatter(batches, () -> new Cursor<>(type, table)::over);
  }

  /** The {@link #schema} and the records {@link #toBatches in batches}, ready to encode or send. */
  public ArrowStream stream(Publisher<? extends T> records) {
    return ArrowStream.of(schema(), toBatches().apply(Flux.from(records)));
  }

  /** As {@link #fromBatches}, but a schema that does not suit fails even if no batch comes. */
  public Flux<T> fromStream(ArrowStream stream) {
    return Flux.defer(
        () -> {
          table.bind(stream.schema());
          return fromBatches().apply(stream.batches());
        });
  }

  /**
   * All the records as one batch, whatever the limits.
   *
   * @throws ArrowException if a value does not fit its column
   */
  public RecordBatch toBatch(Iterable<? extends T> records) {
    return table.toBatch(records);
  }

  /**
   * All rows of a batch, as an unmodifiable list.
   *
   * @throws ArrowException if the batch does not suit the record class
   */
  public List<T> fromBatch(RecordBatch batch) {
    RecordReader reader = table.bind(batch.schema());
    var budget = new Budget();
    List<T> records = new ArrayList<>(budget.spendOnElements(batch.rowCount()));
    for (int row = 0; row < batch.rowCount(); row++) {
      records.add(type.cast(reader.read(batch, row, budget)));
    }
    return Collections.unmodifiableList(records);
  }

  @Override
  public String toString() {
    return type.getSimpleName() + " as " + schema();
  }
}
