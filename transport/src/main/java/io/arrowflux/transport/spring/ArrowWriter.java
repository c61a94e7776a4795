package io.arrowflux.transport.spring;

import static io.arrowflux.transport.spring.Negotiation.ARROW;
import static io.arrowflux.transport.spring.Negotiation.isArrow;

import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.media.MediaTypes;
import io.netty.channel.Channel;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpOutputMessage;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.HttpMessageEncoder;
import org.springframework.http.codec.HttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.NotAcceptableStatusException;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Writes the body of a response on a server, or of a request on a client.
 *
 * <p>Spring asks custom writers before its own. So that rows do not stop being JSON, this one
 * offers the others' media types ahead of Arrow's. It takes rows whatever type is chosen, since all
 * their answers need a Vary, and hands them on to the writer that would have had them.
 */
final class ArrowWriter implements HttpMessageWriter<Object> {
  private static final String PRODUCES =
      "org.springframework.web.reactive.HandlerMapping.producibleMediaTypes";
  private static final BodyType VIEWED = new BodyType.Declined("a Jackson view or filter applies");

  private final SharedLimits limits;
  private final Neighbours<HttpMessageWriter<?>> neighbours;
  private final BodyTypes types = new BodyTypes(true, this::jsonCodec);

  ArrowWriter(SharedLimits limits, CodecConfigurer codecs) {
    this.limits = limits;
    neighbours = new Neighbours<>(codecs::getWriters);
  }

  @Override
  public List<MediaType> getWritableMediaTypes() {
    return ARROW;
  }

  @Override
  public List<MediaType> getWritableMediaTypes(ResolvableType element) {
    return types.of(element) instanceof BodyType.Own
        ? Stream.concat(ARROW.stream(), Stream.of(MediaType.ALL)).toList()
        : Stream.concat(
                encoders(element).flatMap(other -> other.getWritableMediaTypes(element).stream()),
                ARROW.stream())
            .toList();
  }

  @Override
  public boolean canWrite(ResolvableType element, @Nullable MediaType type) {
    // Spring asks about Object while we register, to tell typed writers from general ones.
    if (element.toClass() == Object.class || neighbours.supersede(this)) {
      return false;
    }
    BodyType found = types.of(element);
    boolean candidate = !(found instanceof BodyType.Declined) || BodyTypes.isOpen(element);
    if (type == null || found instanceof BodyType.Own) {
      return candidate;
    }
    // A declined type can still be requested as Arrow if a route lists Arrow. Accept it here, so
    // that this writer can fall back to another.
    boolean taken = others(element, type).findAny().isPresent();
    return isArrow(type) ? candidate || !taken : candidate && taken;
  }

  @Override
  public Mono<Void> write(
      Publisher<?> body,
      ResolvableType element,
      @Nullable MediaType type,
      ReactiveHttpOutputMessage message,
      Map<String, Object> hints) {
    return withType(
        body,
        element,
        (values, found) -> {
          Optional<HttpMessageWriter<Object>> other = inPlaceOfThis(found, element, type);
          if (other.isPresent()) {
            return other.get().write(values, element, type, message, hints);
          }
          BodyType usable =
              found instanceof BodyType.Mapped && JsonCodecs.narrow(hints) ? VIEWED : found;
          EncodeOptions encoding = Negotiation.inFormat(limits.options().encoding(), type);
          return usable instanceof BodyType.Declined declined
              ? Mono.error(declined.asError(element))
              : send(values, usable, encoding, message);
        });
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
    return withType(
        body, element, new Reply(actual, element, type, request, response, hints)::write);
  }

  /** One response, for which Spring has chosen a type, or has not in a functional endpoint. */
  private final class Reply {
    private final ResolvableType actual;
    private final ResolvableType element;
    private final @Nullable MediaType type;
    private final ServerHttpRequest request;
    private final ServerHttpResponse response;
    private final Map<String, Object> hints;
    private final Negotiation client;

    Reply(
        ResolvableType actual,
        ResolvableType element,
        @Nullable MediaType type,
        ServerHttpRequest request,
        ServerHttpResponse response,
        Map<String, Object> hints) {
      this.actual = actual;
      this.element = element;
      this.type = type;
      this.request = request;
      this.response = response;
      this.hints = hints;
      client = Negotiation.of(request.getHeaders());
    }

    Mono<Void> write(Publisher<?> body, BodyType found) {
      List<String> vary = response.getHeaders().getVary();
      if (Negotiation.lacksAccept(vary)) { // in Spring 6, an entity's values cannot be added to
        response
            .getHeaders()
            .setVary(Stream.concat(vary.stream(), Stream.of(HttpHeaders.ACCEPT)).toList());
      }
      MediaType asked =
          type == null ? client.best(offers()).filter(Negotiation::isArrow).orElse(null) : type;
      Optional<HttpMessageWriter<Object>> other = inPlaceOfThis(found, element, asked);
      if (other.isPresent()) {
        return other.get().write(body, actual, element, asked, request, response, hints);
      }
      BodyType usable = found instanceof BodyType.Mapped && isViewed() ? VIEWED : found;
      if (usable instanceof BodyType.Declined || client.refusesArrow(asked)) {
        return fallBack(body, usable);
      }
      // Do not run the source for HEAD: Spring would discard the body without any backpressure.
      return respond(
          request.getMethod().equals(HttpMethod.HEAD) ? Flux.empty() : body,
          usable,
          client.encoding(limits.options().encoding(), asked));
    }

    private Mono<Void> respond(Publisher<?> body, BodyType found, EncodeOptions encoding) {
      response.getHeaders().set(HttpHeaders.CONTENT_TYPE, MediaTypes.of(encoding));
      Channel channel = Channels.of(ArrowCodecs.nativeOf(request));
      return response.writeAndFlushWith(
          limits.within(
              ArrowCodecs.peer(request),
              channel,
              streams ->
                  BodyEncoder.unlessShed(
                      streams,
                      new Pieces(streams.claim(), response.bufferFactory(), channel)
                          .of(new BodyEncoder(limits, streams, encoding).encode(body, found)))));
    }

    private Mono<Void> fallBack(Publisher<?> body, BodyType found) {
      List<MediaType> rest =
          found instanceof BodyType.Own ? List.of() : Negotiation.withoutArrow(offers());
      if (rest.isEmpty() && found instanceof BodyType.Declined declined) {
        // A route's other types are not known here if the client does not accept them.
        return Mono.error(
            new ResponseStatusException(
                HttpStatus.NOT_ACCEPTABLE, null, declined.asError(element)));
      }
      MediaType next = type == null ? null : client.best(rest).orElse(null);
      return others(element, next)
          .findFirst()
          .filter(other -> !rest.isEmpty() && (type == null || next != null))
          .map(other -> other.write(body, actual, element, next, request, response, hints))
          .orElseGet(() -> Mono.error(new NotAcceptableStatusException(rest)));
    }

    /** What the handler has set, or its route produces, or any writer can make of the body. */
    @SuppressWarnings("unchecked") // the attribute's documented type
    private Collection<MediaType> offers() {
      MediaType preset = response.getHeaders().getContentType();
      var produces = (Collection<MediaType>) request.getAttributes().get(PRODUCES);
      if (preset != null) {
        return List.of(preset);
      } else if (produces != null) {
        return produces;
      }
      return Stream.concat(
              getWritableMediaTypes(element).stream(),
              others(element, null).flatMap(other -> other.getWritableMediaTypes(element).stream()))
          .toList();
    }

    private boolean isViewed() {
      return JsonCodecs.narrow(hints)
          || (jsonCodec(element).orElse(null) instanceof HttpMessageEncoder<?> json
              && JsonCodecs.narrow(json.getEncodeHints(actual, element, type, request, response)));
    }
  }

  /** Waits for a single value if its declared type does not tell what it is. */
  private Mono<Void> withType(
      Publisher<?> body,
      ResolvableType element,
      BiFunction<Publisher<?>, BodyType, Mono<Void>> write) {
    BodyType declared = types.of(element);
    if (!(declared instanceof BodyType.Declined && body instanceof Mono<?> single)) {
      return write.apply(body, declared);
    }
    return single
        .singleOptional()
        .flatMap(
            value ->
                write.apply(
                    Mono.justOrEmpty(value),
                    value.map(one -> types.of(element, one)).orElse(declared)));
  }

  private Mono<Void> send(
      Publisher<?> body, BodyType type, EncodeOptions encoding, ReactiveHttpOutputMessage message) {
    message.getHeaders().set(HttpHeaders.CONTENT_TYPE, MediaTypes.of(encoding));
    return message.writeWith(
        limits
            .within(
                ArrowCodecs.peer(null),
                null,
                streams -> new BodyEncoder(limits, streams, encoding).encode(body, type))
            .map(message.bufferFactory()::wrap));
  }

  private Optional<HttpMessageWriter<Object>> inPlaceOfThis(
      BodyType found, ResolvableType element, @Nullable MediaType type) {
    if (found instanceof BodyType.Own || isArrow(type)) {
      return Optional.empty();
    }
    return (type == null ? encoders(element) : others(element, type)).findFirst();
  }

  private Optional<?> jsonCodec(ResolvableType element) {
    return Stream.concat(others(element, MediaType.APPLICATION_JSON), encoders(element))
        .findFirst()
        .map(
            other ->
                other instanceof EncoderHttpMessageWriter<?> plain ? plain.getEncoder() : other);
  }

  /** Leaves out the writer of server-sent events, which says that it can write anything. */
  private Stream<HttpMessageWriter<Object>> encoders(ResolvableType element) {
    return others(element, null)
        .filter(
            other ->
                other instanceof EncoderHttpMessageWriter
                    || other.canWrite(element, MediaType.APPLICATION_JSON));
  }

  @SuppressWarnings("unchecked") // each has said that it can write the element
  private Stream<HttpMessageWriter<Object>> others(
      ResolvableType element, @Nullable MediaType type) {
    return neighbours.besides(this).stream()
        .filter(other -> other.canWrite(element, type))
        .map(other -> (HttpMessageWriter<Object>) other);
  }
}
