package io.arrowflux.rows;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.pipeline.RowBatcher;
import io.arrowflux.pipeline.RowEmitter;
import io.arrowflux.rows.mapping.Binding;
import io.arrowflux.rows.mapping.ClassBinding;
import io.arrowflux.rows.mapping.Cursor;
import io.arrowflux.rows.mapping.HeapAllowance;
import io.arrowflux.rows.mapping.MapBinding;
import io.arrowflux.rows.mapping.Overrides;
import io.arrowflux.rows.mapping.PendingBatch;
import io.arrowflux.schema.Schema;
import java.lang.reflect.AnnotatedElement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * Maps objects to the rows of batches, and back: records, JavaBeans, Kotlin classes or maps. It is
 * immutable and safe to share.
 *
 * <pre>{@code
 * Rows<Trade> rows = Rows.of(Trade.class);
 * Flux<ByteBuffer> bytes = ArrowFlux.encode(rows.stream(trades));
 * Flux<Trade> again = ArrowFlux.decode(bytes).transform(rows.fromBatches());
 * }</pre>
 *
 * <p>A property may be a primitive or its box, String, byte[], an enum, BigDecimal, BigInteger,
 * UUID, a java.time value, another such class, or an Optional, List, Set, Map or array of these.
 * Only primitives, and Kotlin's types without "?", are never null. {@link ArrowField} overrides
 * names, scales and units.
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
 * <p>On the module path, a class whose members are not public and exported needs {@code opens
 * its.package to io.arrowflux.codec}.
 *
 * @param <T> the class of a row
 */
public final class Rows<T> {
  private static final int DEFAULT_MAX_ROWS = 8192;
  private static final long DEFAULT_MAX_BYTES = 16 << 20;
  private static final Duration DEFAULT_MAX_WAIT = Duration.ofMillis(100);

  private static final ClassValue<Binding> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
          return ClassBinding.byConvention(type, Rows::overridesOn);
        }
      };

  final Binding binding;
  private final int maxRows;
  private final long maxBytes;
  private final Duration maxWait;

  Rows(Binding binding) {
    this(binding, DEFAULT_MAX_ROWS, DEFAULT_MAX_BYTES, DEFAULT_MAX_WAIT);
  }

  private Rows(Binding binding, int maxRows, long maxBytes, Duration maxWait) {
    if (maxRows <= 0 || maxBytes <= 0) {
      throw new IllegalArgumentException(
          "a batch's limit must be positive, not " + Math.min(maxRows, maxBytes));
    }
    if (maxWait.isNegative() || maxWait.isZero()) {
      throw new IllegalArgumentException("maxWait must be positive, not " + maxWait);
    }
    this.binding = binding;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.maxWait = maxWait;
  }

  /**
   * The mapping of a record, a JavaBean or a Kotlin class. Only the first call for a class does any
   * work. A class that cannot be constructed can still be written.
   *
   * @throws IllegalArgumentException naming a property that cannot be mapped
   */
  public static <T> Rows<T> of(Class<T> type) {
    return new Rows<>(BY_CLASS.get(type));
  }

  /**
   * Rows as maps from the names of a schema's columns to {@link io.arrowflux.column.Column#get
   * natural values}, or to UUID and Boolean for those extension types. In writing, a missing key is
   * a null, and an unknown one an error. Maps that are read keep the order, and cannot be modified.
   *
   * @throws IllegalArgumentException if two columns have one name
   */
  public static Rows<Map<String, @Nullable Object>> ofMaps(Schema schema) {
    return new Rows<>(new MapBinding(Objects.requireNonNull(schema, "schema")));
  }

  /**
   * As {@link #ofMaps(Schema)}, with whatever columns each batch has. It only reads: {@link
   * #schema} and the methods that write throw {@link IllegalStateException}.
   */
  public static Rows<Map<String, @Nullable Object>> ofMaps() {
    return new Rows<>(new MapBinding(null));
  }

  /** Ends a batch at this many rows. The default is 8,192. */
  public Rows<T> withMaxRows(int maxRows) {
    return new Rows<>(binding, maxRows, maxBytes, maxWait);
  }

  /** Ends a batch once its values take about this many bytes. The default is 16 MiB. */
  public Rows<T> withMaxBytes(long maxBytes) {
    return new Rows<>(binding, maxRows, maxBytes, maxWait);
  }

  /**
   * Ends a batch this long after its first row came, timed on {@code Schedulers.parallel()}. The
   * default is 100 ms.
   */
  public Rows<T> withMaxWait(Duration maxWait) {
    return new Rows<>(binding, maxRows, maxBytes, maxWait);
  }

  /** The schema of the batches that this writes: one column per property, in order. */
  public Schema schema() {
    return binding.schema();
  }

  /**
   * Gathers records into batches, for use with {@link Flux#transform}. A slow consumer only slows
   * the source, and rows gathered before an error are delivered before it.
   */
  public Function<Flux<T>, Flux<RecordBatch>> toBatches() {
    return records ->
        RowBatcher.batch(
            records,
            likelyRows -> new PendingBatch(binding, maxRows, maxBytes, likelyRows),
            binding.writer().ofRuns() == null,
            maxWait);
  }

  /**
   * Reads batches as records, for use with {@link Flux#transform}. It asks for one batch at a time,
   * and every sound row is delivered before an error.
   */
  public Function<Flux<RecordBatch>, Flux<T>> fromBatches() {
    Binding.Readers readers = binding.readers();
    return batches ->
        RowEmitter.emit(batches, () -> new Cursor<T>(readers, new HeapAllowance())::over);
  }

  /** The {@link #schema} and the records {@link #toBatches in batches}, ready to encode or send. */
  public ArrowStream stream(Publisher<? extends T> records) {
    return ArrowStream.of(schema(), toBatches().apply(Flux.from(records)));
  }

  /** As {@link #fromBatches}, but a schema that does not suit fails even if no batch comes. */
  public Flux<T> fromStream(ArrowStream stream) {
    return Flux.defer(
        () -> {
          binding.readers().bind(stream.schema());
          return fromBatches().apply(stream.batches());
        });
  }

  /**
   * All the records as one batch, whatever the limits.
   *
   * @throws ArrowException if a value does not fit its column
   */
  public RecordBatch toBatch(Iterable<? extends T> records) {
    return PendingBatch.ofAll(binding, records);
  }

  /**
   * All rows of a batch, as an unmodifiable list.
   *
   * @throws ArrowException if the batch does not suit the class
   */
  public List<T> fromBatch(RecordBatch batch) {
    List<T> records = new ArrayList<>();
    new Cursor<T>(binding.readers(), new HeapAllowance()).readInto(records, batch);
    return Collections.unmodifiableList(records);
  }

  @Override
  public String toString() {
    return binding.toString();
  }

  static @Nullable Overrides overridesOn(AnnotatedElement member) {
    ArrowField field = member.getAnnotation(ArrowField.class);
    return field == null
        ? null
        : new Overrides(
            field.name(),
            field.precision(),
            field.scale(),
            field.unit(),
            field.zone(),
            field.extension(),
            field.shape());
  }
}
