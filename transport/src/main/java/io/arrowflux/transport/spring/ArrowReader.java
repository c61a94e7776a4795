package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.Guards;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpInputMessage;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the body of a request on a server, or of a response on a client. */
final class ArrowReader implements HttpMessageReader<Object> {
  private final Guards guards;

  ArrowReader(Guards guards) {
    this.guards = guards;
  }

  @Override
  public List<MediaType> getReadableMediaTypes() {
    return Bodies.MEDIA_TYPES;
  }

  /**
   * Batches can only be Arrow, whatever the label; if they are not, the decoder says what they are.
   */
  @Override
  public boolean canRead(ResolvableType element, @Nullable MediaType type) {
    return element.toClass() == RecordBatch.class
        || (Bodies.isRecord(element) && Bodies.isArrow(type));
  }

  @Override
  public Flux<Object> read(
      ResolvableType element, ReactiveHttpInputMessage message, Map<String, Object> hints) {
    return read(message, in -> elements(in, element));
  }

  @Override
  public Mono<Object> readMono(
      ResolvableType element, ReactiveHttpInputMessage message, Map<String, Object> hints) {
    return read(message, in -> elements(in, element).index(ArrowReader::requireFirst))
        .singleOrEmpty();
  }

  private Flux<Object> read(
      ReactiveHttpInputMessage message, Function<ArrowStream, Flux<Object>> scope) {
    Flux<ByteBuffer> chunks =
        message
            .getBody()
            .map(ArrowReader::copyAndRelease)
            .doOnDiscard(DataBuffer.class, DataBufferUtils::release);
    if (message instanceof ServerHttpRequest request) {
      Peer peer = Bodies.peer(request);
      var input =
          new Input(
              Channels.body(chunks, ServerHttpRequestDecorator.getNativeRequest(request)),
              Input.End.BODY);
      return guards.decode(peer, input, scope).onErrorMap(error -> refusal(peer, error));
    }
    Peer peer = Bodies.peer(null);
    var input =
        new Input(
            chunks.onErrorMap(Channels::lost),
            Input.End.ofResponse(message.getHeaders()::containsHeader));
    return guards.decode(peer, input, scope).doOnError(error -> guards.report(peer, error));
  }

  private Throwable refusal(Peer peer, Throwable error) {
    guards.report(peer, error);
    Verdict verdict = Verdict.onInput(error);
    return new ResponseStatusException(
        HttpStatusCode.valueOf(verdict.httpStatus()), verdict.text(), error);
  }

  private static Flux<Object> elements(ArrowStream in, ResolvableType element) {
    return Flux.from(Bodies.isRecord(element) ? Bodies.rows(element).fromStream(in) : in.batches());
  }

  private static Object requireFirst(long index, Object element) {
    if (index > 0) {
      throw ArrowException.Kind.MISMATCH.because(
          "expected one value for a Mono, found more; read a Flux");
    }
    return element;
  }

  private static ByteBuffer copyAndRelease(DataBuffer buffer) {
    try {
      byte[] bytes = new byte[buffer.readableByteCount()];
      buffer.read(bytes);
      return ByteBuffer.wrap(bytes);
    } finally {
      DataBufferUtils.release(buffer);
    }
  }
}
