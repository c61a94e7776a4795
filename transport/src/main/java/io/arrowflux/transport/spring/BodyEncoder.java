package io.arrowflux.transport.spring;

import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Encoding;
import io.arrowflux.flux.FirstSignal;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.signal.Interruption;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Turns the elements of one body into chunks.
 *
 * @param deadline fails when the application's time for the response is up
 */
record BodyEncoder(
    SharedLimits limits, GuardedCall streams, EncodeOptions encoding, Mono<Void> deadline) {
  BodyEncoder(SharedLimits limits, GuardedCall streams, EncodeOptions encoding) {
    this(limits, streams, encoding, Mono.never());
  }

  /** Nothing is emitted before the first batch, so that an early error is still a status. */
  Flux<ByteBuffer> encode(Publisher<?> body, BodyType type) {
    Flux<Object> items = itemsOf(Interruption.of(Flux.from(body), deadline));
    Flux<ByteBuffer> chunks =
        type instanceof BodyType.Mapped mapped
            ? encode(mapped.rows().stream(items))
            : FirstSignal.switchOn(
                streams.paced(items),
                (first, all) ->
                    first.hasValue() && !(first.get() instanceof RecordBatch)
                        ? all.concatMap(this::encodeWhole, 0)
                        : encode(null, all.cast(RecordBatch.class)));
    return FirstSignal.switchOn(
        chunks, (first, all) -> first.isOnError() ? all : all.onErrorResume(this::marked));
  }

  /** A response that is shed before its first byte gets the status for that. */
  static <T> Flux<T> unlessShed(GuardedCall streams, Flux<T> response) {
    return Interruption.of(
        response,
        streams
            .interruption()
            .onErrorMap(
                why -> {
                  streams.report(why);
                  return new ResponseStatusException(
                      HttpStatus.SERVICE_UNAVAILABLE, Verdict.onInput(why).text(), why);
                }));
  }

  /** A collection's items, or else the elements themselves. */
  private static Flux<Object> itemsOf(Publisher<?> body) {
    return FirstSignal.switchOn(
        Flux.<Object>from(body)
            .map(item -> item instanceof RecordBatch batch ? Layouts.keepable(batch) : item),
        (first, all) ->
            first.get() instanceof Collection || first.get() instanceof Object[]
                ? all.concatMap(BodyEncoder::itemsOfOne, 0)
                : all);
  }

  private static Flux<?> itemsOfOne(Object items) {
    return Flux.fromIterable(
        items instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) items);
  }

  private Flux<ByteBuffer> encodeWhole(Object streamOrSource) {
    return streamOrSource instanceof ArrowStream stream
        ? encode(stream)
        : encode((ArrowSource) streamOrSource);
  }

  /**
   * Spring may pull a body after its {@code writeWith} has completed, so the source's scope is tied
   * to the chunks. The scope is told whether they were written, and the chunks then end with the
   * scope's outcome.
   */
  private Flux<ByteBuffer> encode(ArrowSource source) {
    Sinks.One<ArrowStream> opened = Sinks.one();
    Sinks.Empty<Void> written = Sinks.empty();
    Mono<Void> unwritten =
        Mono.error(() -> new IllegalStateException("the source ended before it sent a stream"));
    Mono<Void> scope =
        Flux.from(
                source.open(
                    stream ->
                        Mono.fromRunnable(() -> opened.tryEmitValue(stream))
                            .then(written.asMono())))
            .then(Mono.firstWithSignal(written.asMono(), unwritten));
    Flux<ByteBuffer> chunks =
        Interruption.of(opened.asMono().flux(), deadline)
            .concatMap(this::encode, 0)
            .doOnComplete(written::tryEmitEmpty)
            .doOnError(written::tryEmitError)
            .onErrorComplete();
    return Interruption.endingWith(chunks.concatWith(Mono.never()), scope);
  }

  private Flux<ByteBuffer> encode(ArrowStream stream) {
    return FirstSignal.switchOn(
        streams.paced(Interruption.of(stream.batches().map(Layouts::keepable), deadline)),
        (first, all) ->
            first.isOnError() ? all.thenMany(Flux.empty()) : encode(stream.schema(), all));
  }

  private Flux<ByteBuffer> encode(@Nullable Schema schema, Flux<RecordBatch> paced) {
    return streams.encode(
        paced,
        batch -> batch,
        (all, guard) -> Encoding.encode(schema, all, encoding, Metadata.EMPTY, guard));
  }

  private Flux<ByteBuffer> marked(Throwable error) {
    limits.report(streams.peer(), error);
    return Flux.just(ArrowMessages.failureMarker()).concatWith(Mono.error(error));
  }
}
