package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.guard.Guards;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Streams;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.Hints;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpInputMessage;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.http.codec.DecoderHttpMessageReader;
import org.springframework.http.codec.HttpMessageDecoder;
import org.springframework.http.codec.HttpMessageReader;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.UnsupportedMediaTypeStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the body of a request on a server, or of a response on a client. */
final class ArrowReader implements HttpMessageReader<Object> {
  private static final int SPRINGS_MAX_IN_MEMORY_SIZE = 256 << 10;

  /** JSON's objects, too, take many times the bytes that Spring counts. */
  private static final long HEAP_PER_BYTE = 16;

  private final Guards guards;
  private final Neighbours<HttpMessageReader<?>> neighbours;
  private final BodyTypes types = new BodyTypes(false, this::jsonCodec);
  private volatile int maxInMemorySize = SPRINGS_MAX_IN_MEMORY_SIZE;

  ArrowReader(Guards guards, CodecConfigurer codecs) {
    this.guards = guards;
    neighbours = new Neighbours<>(codecs::getReaders);
  }

  void configure(CodecConfigurer.DefaultCodecConfig config) {
    Integer size = config.maxInMemorySize();
    maxInMemorySize = size == null ? SPRINGS_MAX_IN_MEMORY_SIZE : size;
  }

  @Override
  public List<MediaType> getReadableMediaTypes() {
    return Negotiation.ARROW;
  }

  /**
   * Batches can only be Arrow, whatever the label; if they are not, the decoder says what they are.
   */
  @Override
  public boolean canRead(ResolvableType element, @Nullable MediaType type) {
    return (BodyTypes.holdsBatches(element)
            || (Negotiation.isArrow(type) && types.of(element) instanceof BodyType.Mapped))
        && !neighbours.supersede(this);
  }

  @Override
  public Flux<Object> read(
      ResolvableType element, ReactiveHttpInputMessage message, Map<String, Object> hints) {
    return decode(element, message, hints, decoder(element)::all);
  }

  @Override
  public Mono<Object> readMono(
      ResolvableType element, ReactiveHttpInputMessage message, Map<String, Object> hints) {
    return decode(element, message, hints, decoder(element)::one).singleOrEmpty();
  }

  @Override
  public Flux<Object> read(
      ResolvableType actual,
      ResolvableType element,
      ServerHttpRequest request,
      ServerHttpResponse response,
      Map<String, Object> hints) {
    return read(
        element, request, Hints.merge(hints, jsonHints(actual, element, request, response)));
  }

  @Override
  public Mono<Object> readMono(
      ResolvableType actual,
      ResolvableType element,
      ServerHttpRequest request,
      ServerHttpResponse response,
      Map<String, Object> hints) {
    return readMono(
        element, request, Hints.merge(hints, jsonHints(actual, element, request, response)));
  }

  private Flux<Object> decode(
      ResolvableType element,
      ReactiveHttpInputMessage message,
      Map<String, Object> hints,
      Function<ArrowStream, Flux<Object>> scope) {
    if (JsonCodecs.narrow(hints) && !BodyTypes.holdsBatches(element)) {
      return Flux.error(
          new UnsupportedMediaTypeStatusException(
              message.getHeaders().getContentType(), List.of(MediaType.APPLICATION_JSON), element));
    }
    Flux<ByteBuffer> chunks =
        message
            .getBody()
            .map(ArrowReader::copyAndRelease)
            .doOnDiscard(DataBuffer.class, buffer -> DataBufferUtils.release(buffer));
    if (message instanceof ServerHttpRequest request) {
      return decodeRequest(request, chunks, scope);
    }
    Peer peer = ArrowCodecs.peer(null);
    var input =
        new Input(
            chunks.onErrorMap(Channels::lost),
            Input.End.ofResponse(name -> message.getHeaders().getFirst(name) != null));
    return guards
        .within(peer, null, streams -> streams.decode(input, scope))
        .doOnError(error -> guards.report(peer, error));
  }

  /** If a response is made from the request, they share an account, and so a place in its line. */
  private Flux<Object> decodeRequest(
      ServerHttpRequest request,
      Flux<ByteBuffer> chunks,
      Function<ArrowStream, Flux<Object>> scope) {
    Peer peer = ArrowCodecs.peer(request);
    Object nativeRequest = ArrowCodecs.nativeOf(request);
    Channel channel = Channels.of(nativeRequest);
    Flux<ByteBuffer> body = Channels.body(chunks, nativeRequest);
    // Only the channel's own bytes can be throttled there; a decorator may make any amount.
    boolean decorated = request instanceof ServerHttpRequestDecorator;
    var input =
        new Input(
            channel != null && !decorated
                ? Inbox.of(channel, body.map(Unpooled::wrappedBuffer))
                : body,
            Input.End.BODY);
    return Flux.deferContextual(
            context ->
                context
                    .<Streams>getOrEmpty(Streams.class)
                    .filter(response -> response.peer().equals(peer))
                    .map(response -> response.decode(input, scope))
                    .orElseGet(() -> guards.within(peer, channel, own -> own.decode(input, scope))))
        .onErrorMap(error -> BodyDecoder.refusal(guards, peer, error));
  }

  private BodyDecoder decoder(ResolvableType element) {
    int size = maxInMemorySize;
    String option = "maxInMemorySize, or read a Flux";
    return new BodyDecoder(
        element,
        types.of(element),
        size < 0
            ? new BodyDecoder.Limit(Long.MAX_VALUE, Long.MAX_VALUE, option)
            : new BodyDecoder.Limit(size, size * HEAP_PER_BYTE, option));
  }

  private Optional<?> jsonCodec(ResolvableType element) {
    List<HttpMessageReader<?>> others = neighbours.besides(this);
    return Stream.concat(
            others.stream().filter(other -> other.canRead(element, MediaType.APPLICATION_JSON)),
            others.stream()
                .filter(
                    other ->
                        other instanceof DecoderHttpMessageReader && other.canRead(element, null)))
        .findFirst()
        .map(
            other ->
                other instanceof DecoderHttpMessageReader<?> plain ? plain.getDecoder() : other);
  }

  private Map<String, Object> jsonHints(
      ResolvableType actual,
      ResolvableType element,
      ServerHttpRequest request,
      ServerHttpResponse response) {
    return jsonCodec(element).orElse(null) instanceof HttpMessageDecoder<?> json
        ? json.getDecodeHints(actual, element, request, response)
        : Map.of();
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
