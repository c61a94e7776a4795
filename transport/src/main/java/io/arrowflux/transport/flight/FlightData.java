package io.arrowflux.transport.flight;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.CallersTransaction;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.resume.ServedDownload;
import io.arrowflux.transport.signal.FirstItem;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One element of DoGet, DoPut or DoExchange: the schema, a batch, or {@code app_metadata} alone.
 * Dictionaries travel unseen. Where no schema is sent, the first batch gives it.
 *
 * <pre>{@code
 * Flux<FlightData> out = FlightData.from(stream);
 * Flux<RecordBatch> batches = FlightData.read(in, ArrowStream::batches);
 * }</pre>
 *
 * @param schema null unless this starts the stream
 * @param batch null unless this has rows
 * @param metadata the application's own; empty if there is none
 */
public record FlightData(@Nullable Schema schema, @Nullable RecordBatch batch, Payload metadata) {
  /** Refuses to have both a schema and a batch. */
  public FlightData {
    Objects.requireNonNull(metadata, "metadata");
    if (schema != null && batch != null) {
      throw new IllegalArgumentException("a schema and a batch are two elements");
    }
  }

  /** The start of a stream. */
  public static FlightData of(Schema schema) {
    return new FlightData(Objects.requireNonNull(schema, "schema"), null, Payload.EMPTY);
  }

  /** A batch alone. */
  public static FlightData of(RecordBatch batch) {
    return of(batch, Payload.EMPTY);
  }

  /** A batch with {@code app_metadata}. */
  public static FlightData of(RecordBatch batch, Payload metadata) {
    return new FlightData(null, Objects.requireNonNull(batch, "batch"), metadata);
  }

  /** {@code app_metadata} alone. If that is empty, nothing is sent. */
  public static FlightData of(Payload metadata) {
    return new FlightData(null, null, metadata);
  }

  /** The stream's schema, and then its batches. */
  public static Flux<FlightData> from(ArrowStream stream) {
    return stream.batches().map(FlightData::of).startWith(of(stream.schema()));
  }

  /** The same for the stream that a source opens, anew for each subscriber. */
  public static Flux<FlightData> from(ArrowSource source) {
    Objects.requireNonNull(source, "source");
    return Flux.deferContextual(context -> new OpenedSource(source, context).elements());
  }

  /**
   * Gives the elements to a scope as a stream, without their {@code app_metadata}. The scope may
   * subscribe to the batches once.
   */
  public static <T> Flux<T> read(
      Flux<FlightData> elements, Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    Flux<FlightData> rows =
        elements
            .filter(element -> element.schemaOfRows() != null)
            .switchIfEmpty(Mono.error(FlightData::noSchema));
    return FirstItem.andRest(
            rows,
            (first, rest) -> {
              Schema schema = Objects.requireNonNull(first.schemaOfRows());
              Flux<FlightData> all = first.batch == null ? rest : rest.startWith(first);
              return scope.apply(
                  ArrowStream.of(schema, all.mapNotNull(element -> element.batchOf(schema))));
            })
        .contextWrite(CallersTransaction::note);
  }

  /**
   * For a service's {@code doGet}: the rows from the position that the caller asks for, as {@code
   * sendResumable} sends them.
   */
  public static Flux<FlightData> resuming(Resumable source) {
    return from(ServedDownload.of(source));
  }

  static ArrowException noSchema() {
    return ArrowException.Kind.NOT_ARROW.because(
        "the call ends without a schema, which even a stream of no rows has");
  }

  @Nullable Schema schemaOfRows() {
    return batch == null ? schema : batch.schema();
  }

  /**
   * Checks that a later schema has the fields of the first, since each endpoint of a flight sends
   * its own.
   */
  private @Nullable RecordBatch batchOf(Schema first) {
    if (schema != null) {
      first.requireSameFields(schema);
    }
    return batch;
  }
}
