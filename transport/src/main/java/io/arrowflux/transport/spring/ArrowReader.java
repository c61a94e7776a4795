package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.SharedLimits;
import io.netty.channel.Channel;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.codec.Hints;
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
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;

/** Reads the body of a request on a server, or of a response on a client. */
final class ArrowReader implements HttpMessageReader<Object> {
  private static final int SPRINGS_MAX_IN_MEMORY_SIZE = 256 << 10;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final String REQUEST_END = ArrowReader.class.getName() + ".requestEnd";

  private final SharedLimits limits;
  private final HeldBodies held;
  private final Neighbours<HttpMessageReader<?>> neighbours;
  private final BodyTypes types = new BodyTypes(false, this::jsonCodec);
  private volatile int maxInMemorySize = SPRINGS_MAX_IN_MEMORY_SIZE;

  ArrowReader(SharedLimits limits, CodecConfigurer codecs) {
    this.limits = limits;
    held = new HeldBodies(limits.options().maxMemoryBytes());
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
   * Batches are read as Arrow whatever their media type. If the body is not Arrow, the decoder's
   * error says what it is.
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
    return decode(element, message, hints, decoder(element, hints)::all);
  }

  @Override
  public Mono<Object> readMono(
      ResolvableType element, ReactiveHttpInputMessage message, Map<String, Object> hints) {
    UnaryOperator<Throwable> asStatus =
        message instanceof ServerHttpRequest request
            ? error -> BodyDecoder.refusal(limits, ArrowCodecs.peer(request), error)
            : error -> error;
    return decoder(element, hints)
        .single(scope -> decode(element, message, hints, scope), asStatus);
  }

  @Override
  public Flux<Object> read(
      ResolvableType actual,
      ResolvableType element,
      ServerHttpRequest request,
      ServerHttpResponse response,
      Map<String, Object> hints) {
    return read(
        element,
        request,
        Hints.merge(
            Hints.merge(hints, REQUEST_END, endOf(request, response)),
            jsonHints(actual, element, request, response)));
  }

  @Override
  public Mono<Object> readMono(
      ResolvableType actual,
      ResolvableType element,
      ServerHttpRequest request,
      ServerHttpResponse response,
      Map<String, Object> hints) {
    return readMono(
        element,
        request,
        Hints.merge(
            Hints.merge(hints, REQUEST_END, endOf(request, response)),
            jsonHints(actual, element, request, response)));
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
    Flux<ByteBuffer> chunks = DataBufferChunks.copyOf(message.getBody());
    if (message instanceof ServerHttpRequest request) {
      return decodeRequest(request, chunks, scope);
    }
    Peer peer = ArrowCodecs.peer(null);
    var input =
        new Input(
            chunks.onErrorMap(Channels::lost),
            Input.End.ofResponse(name -> message.getHeaders().getFirst(name) != null));
    return limits
        .within(peer, null, streams -> streams.decode(input, scope))
        .doOnError(error -> limits.report(peer, error));
  }

  /**
   * If the response is made from the request, both share one claim on the memory budget, and so one
   * place in its queue.
   */
  private Flux<Object> decodeRequest(
      ServerHttpRequest request,
      Flux<ByteBuffer> chunks,
      Function<ArrowStream, Flux<Object>> scope) {
    Peer peer = ArrowCodecs.peer(request);
    Object nativeRequest = ArrowCodecs.nativeOf(request);
    Channel channel = Channels.of(nativeRequest);
    // Only the channel's own bytes can be throttled there; a decorator may make any amount.
    var input =
        new Input(
            channel != null && !(request instanceof ServerHttpRequestDecorator)
                ? Inbox.ofRequest(channel, (HttpServerRequest) nativeRequest)
                : Channels.body(chunks, nativeRequest),
            Input.End.BODY);
    return Flux.deferContextual(
            context ->
                context
                    .<GuardedCall>getOrEmpty(GuardedCall.class)
                    .filter(response -> response.peer().equals(peer))
                    .map(response -> response.decode(input, scope))
                    .orElseGet(() -> limits.within(peer, channel, own -> own.decode(input, scope))))
        .onErrorMap(error -> BodyDecoder.refusal(limits, peer, error));
  }

  private BodyDecoder decoder(ResolvableType element, Map<String, Object> hints) {
    int size = maxInMemorySize;
    var limit = new BodyDecoder.Limit(size < 0 ? Long.MAX_VALUE : size, "maxInMemorySize");
    Mono<Void> end = hints.get(REQUEST_END) instanceof Mono<?> known ? known.then() : null;
    // A client's bodies are the application's own business.
    return end == null
        ? new BodyDecoder(
            element, types.of(element), limit, new HeldBodies(Long.MAX_VALUE), Mono.never())
        : new BodyDecoder(element, types.of(element), limit, held, end);
  }

  /** A request that is cancelled commits no response, and only Reactor Netty tells of its end. */
  private static Mono<Void> endOf(ServerHttpRequest request, ServerHttpResponse response) {
    Sinks.Empty<Void> end = Sinks.unsafe().empty();
    Runnable tell = end::tryEmitEmpty;
    response.beforeCommit(() -> Mono.fromRunnable(tell));
    if (ArrowCodecs.nativeOf(request) instanceof Connection connection) {
      connection.onTerminate().onErrorComplete().subscribe(null, null, tell);
    } else {
      CLEANER.register(response, tell);
    }
    return end.asMono();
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
}
