package io.arrowflux.transport.spring;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.guard.FailureMark;
import io.arrowflux.transport.guard.Guards;
import io.arrowflux.transport.media.MediaTypes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpOutputMessage;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Writes the body of a response on a server, or of a request on a client.
 *
 * <p>Spring asks custom writers before its own. So that records do not stop being JSON, this one
 * offers the others' media types ahead of Arrow's, and hands over a body that has no type.
 */
final class ArrowWriter implements HttpMessageWriter<Object> {
  private final Guards guards;
  private final CodecConfigurer codecs;

  ArrowWriter(Guards guards, CodecConfigurer codecs) {
    this.guards = guards;
    this.codecs = codecs;
  }

  @Override
  public List<MediaType> getWritableMediaTypes() {
    return Bodies.MEDIA_TYPES;
  }

  @Override
  public List<MediaType> getWritableMediaTypes(ResolvableType element) {
    return Stream.concat(
            otherWriters(element).flatMap(other -> other.getWritableMediaTypes(element).stream()),
            Bodies.MEDIA_TYPES.stream())
        .toList();
  }

  @Override
  public boolean canWrite(ResolvableType element, @Nullable MediaType type) {
    boolean known =
        element.toClass() == RecordBatch.class
            || element.toClass() == ArrowStream.class
            || Bodies.isRecord(element);
    return known && (type == null || Bodies.isArrow(type));
  }

  @Override
  public Mono<Void> write(
      Publisher<?> body,
      ResolvableType element,
      @Nullable MediaType type,
      ReactiveHttpOutputMessage message,
      Map<String, Object> hints) {
    return inPlaceOfThis(element, type)
        .map(other -> other.write(body, element, null, message, hints))
        .orElseGet(
            () ->
                send(
                    body,
                    element,
                    withFormat(guards.options().encoding(), type),
                    message,
                    Bodies.peer(null)));
  }

  @Override
  public Mono<Void> write(
      Publisher<?> body,
      ResolvableType actual,
      ResolvableType element,
      @Nullable MediaType type,
      ServerHttpRequest request,
      ServerHttpResponse response,
      Map<String, Object> hints) {
    Optional<HttpMessageWriter<Object>> other = inPlaceOfThis(element, type);
    if (other.isPresent()) {
      return other.get().write(body, actual, element, null, request, response, hints);
    }
    EncodeOptions negotiated =
        MediaTypes.negotiate(
            request.getHeaders().getOrEmpty(HttpHeaders.ACCEPT), guards.options().encoding());
    response.getHeaders().add(HttpHeaders.VARY, HttpHeaders.ACCEPT);
    // For HEAD, Spring would drop the body as fast as the source could make it.
    Publisher<?> wanted = request.getMethod().equals(HttpMethod.HEAD) ? Flux.empty() : body;
    return send(wanted, element, withFormat(negotiated, type), response, Bodies.peer(request));
  }

  private Mono<Void> send(
      Publisher<?> body,
      ResolvableType element,
      EncodeOptions encoding,
      ReactiveHttpOutputMessage message,
      Peer peer) {
    message.getHeaders().set(HttpHeaders.CONTENT_TYPE, MediaTypes.of(encoding));
    return message.writeWith(
        encode(body, element, encoding, peer).map(message.bufferFactory()::wrap));
  }

  private Flux<ByteBuffer> encode(
      Publisher<?> body, ResolvableType element, EncodeOptions encoding, Peer peer) {
    if (element.toClass() == RecordBatch.class) {
      return encode(
          Flux.from(body).cast(RecordBatch.class), all -> ArrowFlux.encode(all, encoding), peer);
    }
    Flux<ArrowStream> streams =
        Bodies.isRecord(element)
            ? Flux.just(Bodies.rows(element).stream(Flux.from(body).cast(Record.class)))
            : Flux.from(body).cast(ArrowStream.class);
    return streams.concatMap(
        stream ->
            encode(stream.batches(), all -> ArrowFlux.encode(stream.schema(), all, encoding), peer),
        0);
  }

  /**
   * The schema waits for the first batch, so that an early error is still a status, as for JSON.
   */
  private Flux<ByteBuffer> encode(
      Flux<RecordBatch> batches, Function<Flux<RecordBatch>, Flux<ByteBuffer>> encoder, Peer peer) {
    return batches.switchOnFirst(
        (first, all) ->
            first.isOnError()
                ? all.thenMany(Flux.empty())
                : guards.encode(peer, all, encoder).onErrorResume(error -> marked(peer, error)));
  }

  private Flux<ByteBuffer> marked(Peer peer, Throwable error) {
    guards.report(peer, error);
    return Flux.just(FailureMark.bytes()).concatWith(Mono.error(error));
  }

  private Optional<HttpMessageWriter<Object>> inPlaceOfThis(
      ResolvableType element, @Nullable MediaType type) {
    return type == null ? otherWriters(element).findFirst() : Optional.empty();
  }

  @SuppressWarnings("unchecked") // each has said that it can write the element
  private Stream<HttpMessageWriter<Object>> otherWriters(ResolvableType element) {
    return !Bodies.isRecord(element)
        ? Stream.empty()
        : codecs.getWriters().stream()
            .filter(
                writer ->
                    writer instanceof EncoderHttpMessageWriter && writer.canWrite(element, null))
            .map(writer -> (HttpMessageWriter<Object>) writer);
  }

  private static EncodeOptions withFormat(EncodeOptions options, @Nullable MediaType type) {
    return type == null
        ? options
        : options.withFormat(Bodies.FILE.equalsTypeAndSubtype(type) ? Format.FILE : Format.STREAM);
  }
}
