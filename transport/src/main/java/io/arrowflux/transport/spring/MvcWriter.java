package io.arrowflux.transport.spring;

import static io.arrowflux.transport.spring.Negotiation.ARROW;
import static io.arrowflux.transport.spring.Negotiation.isArrow;
import static org.springframework.web.servlet.HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE;

import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.transport.guard.SharedLimits;
import io.arrowflux.transport.media.MediaTypes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.HttpMediaTypeNotAcceptableException;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.AsyncRequestTimeoutException;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.filter.ShallowEtagHeaderFilter;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.View;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitterReturnValueHandler;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Writes the Arrow bodies of Spring MVC's responses, and leaves all others to Spring. Spring itself
 * would gather a Flux into a List first.
 */
final class MvcWriter implements HandlerMethodReturnValueHandler {
  /**
   * Return types that stand in for a body. When one yields its value later, Spring passes that
   * value to this handler again.
   */
  private static final List<Class<?>> NOT_BODIES =
      List.of(
          Callable.class,
          DeferredResult.class,
          WebAsyncTask.class,
          ResponseBodyEmitter.class,
          StreamingResponseBody.class,
          ModelAndView.class,
          View.class);

  private final SharedLimits limits;
  private final MvcChain<HandlerMethodReturnValueHandler> chain;
  private final RequestMappingHandlerAdapter adapter;
  private final ReactiveAdapterRegistry reactiveTypes;
  private final MvcJson json;
  private final BodyTypes types;

  /** A body's values, their declared type, and whether more than one may come. */
  private record Body(Publisher<?> values, ResolvableType element, BodyType type, boolean many) {}

  MvcWriter(
      SharedLimits limits,
      RequestMappingHandlerAdapter adapter,
      List<HandlerMethodReturnValueHandler> handlers) {
    this.limits = limits;
    this.adapter = adapter;
    chain = new MvcChain<>(adapter::getReturnValueHandlers, List.copyOf(handlers));
    reactiveTypes = adapter.getReactiveAdapterRegistry();
    json = new MvcJson(adapter, true);
    types = new BodyTypes(true, json::converter);
  }

  @Override
  public boolean supportsReturnType(MethodParameter returned) {
    return HttpEntity.class.isAssignableFrom(returned.getParameterType())
        || returned.hasMethodAnnotation(ResponseBody.class)
        || AnnotatedElementUtils.hasAnnotation(returned.getContainingClass(), ResponseBody.class);
  }

  @Override
  public void handleReturnValue(
      @Nullable Object value,
      MethodParameter returned,
      ModelAndViewContainer container,
      NativeWebRequest web)
      throws Exception {
    HandlerMethodReturnValueHandler next =
        chain.after(this, handler -> handler.supportsReturnType(returned)).orElseThrow();
    // Spring's handler of a Flux would gather it, and give the List to a handler that we cannot
    // foresee.
    boolean gathers = next.getClass() == ResponseBodyEmitterReturnValueHandler.class;
    HandlerMethodReturnValueHandler processor =
        MvcChain.withoutDispatcher(
            gathers
                ? chain
                    .after(
                        this,
                        handler ->
                            MvcChain.converts(handler) && handler.supportsReturnType(returned))
                    .orElse(next)
                : next);
    Body body = bodyOf(value, returned);
    boolean followed =
        body != null
            && MvcChain.isStock(processor)
            && (!gathers || chain.isAllSprings(this))
            && !(body.type() instanceof BodyType.Declined || body.type() instanceof BodyType.Own)
            && !json.isAdvised(processor, returned, body.element());
    EncodeOptions encoding = body == null ? null : encoding(body, followed, value, web);
    if (body == null || encoding == null) {
      next.handleReturnValue(value, returned, container, web);
      return;
    }
    var request = Objects.requireNonNull(web.getNativeRequest(HttpServletRequest.class));
    MvcConverter.Writing writing =
        (last, message) -> {
          Body advised = bodyOf(last, returned, value instanceof HttpEntity);
          if (advised == null
              || advised.type() instanceof BodyType.Declined
              || (!followed && advised.type() instanceof BodyType.Mapped)) {
            throw new IllegalStateException(
                "a handler or advice has turned an Arrow body into a " + last.getClass().getName());
          }
          MvcConverter.send(chunks(advised, encoding, request), MediaTypes.of(encoding), message);
        };
    var unused =
        MvcConverter.during(
            writing,
            () -> {
              processor.handleReturnValue(value, returned, container, web);
              return null;
            });
  }

  private Flux<ByteBuffer> chunks(Body body, EncodeOptions encoding, HttpServletRequest request) {
    if (request.getMethod().equals("HEAD")) {
      return Flux.empty();
    }
    // Spring has no getter for the async request timeout.
    Object timeout = new DirectFieldAccessor(adapter).getPropertyValue("asyncRequestTimeout");
    boolean comesLater = body.many() || body.type() instanceof BodyType.Own;
    long start = System.nanoTime();
    Mono<Void> deadline =
        comesLater && timeout instanceof Long millis && millis > 0
            ? Mono.defer(
                    () ->
                        Mono.delay(Duration.ofMillis(millis).minusNanos(System.nanoTime() - start)))
                .then(Mono.error(AsyncRequestTimeoutException::new))
            : Mono.never();
    return limits.within(
        MvcConverter.peer(request),
        null,
        streams ->
            BodyEncoder.unlessShed(
                streams,
                new BodyEncoder(limits, streams, encoding, deadline)
                    .encode(body.values(), body.type())));
  }

  private @Nullable Body bodyOf(@Nullable Object value, MethodParameter returned) {
    return value instanceof HttpEntity<?> entity
        ? bodyOf(entity.getBody(), returned, true)
        : bodyOf(value, returned, false);
  }

  private @Nullable Body bodyOf(
      @Nullable Object value, MethodParameter returned, boolean inEntity) {
    ResolvableType declared =
        ResolvableType.forType(
            GenericTypeResolver.resolveType(
                returned.getGenericParameterType(), returned.getContainingClass()));
    if (inEntity) {
      declared = declared.as(HttpEntity.class).getGeneric();
    }
    if (value == null) {
      return null;
    }
    // Check for a reactive type first, since a Flux of one constant is also a Callable.
    ReactiveAdapter reactive = reactiveTypes.getAdapter(value.getClass());
    if (reactive == null) {
      if (NOT_BODIES.stream().anyMatch(type -> type.isInstance(value))) {
        return null;
      }
      ResolvableType type =
          value instanceof Collection && BodyType.itemsOf(declared) != null
              ? declared
              : ResolvableType.forInstance(value);
      return new Body(Mono.just(value), type, types.of(declared, value), false);
    }
    ResolvableType element = declared.getGeneric();
    return reactive.isMultiValue()
        ? new Body(reactive.toPublisher(value), element, types.of(element), true)
        : null;
  }

  /**
   * How to encode, if the answer is Arrow. If not, this keeps Spring from choosing Arrow.
   *
   * @param followed whether the application's rows would reach Jackson untouched
   */
  private @Nullable EncodeOptions encoding(
      Body body, boolean followed, @Nullable Object value, NativeWebRequest web)
      throws HttpMediaTypeNotAcceptableException {
    var request = Objects.requireNonNull(web.getNativeRequest(HttpServletRequest.class));
    var response = Objects.requireNonNull(web.getNativeResponse(HttpServletResponse.class));
    boolean own = body.type() instanceof BodyType.Own;
    if (!own && !followed) {
      if (json.mediaTypes(body.element()).noneMatch(ARROW.get(0)::isCompatibleWith)) {
        withdrawArrow(request); // but not from bytes or a file, which may be Arrow already
      }
      return null;
    }
    if (Negotiation.lacksAccept(response.getHeaders(HttpHeaders.VARY))) {
      response.addHeader(HttpHeaders.VARY, HttpHeaders.ACCEPT);
    }
    var client = new Negotiation(Collections.list(request.getHeaders(HttpHeaders.ACCEPT)));
    MediaType preset = presetType(value, response);
    MediaType type = preset != null ? preset : client.best(offers(body, request)).orElse(null);
    boolean refused = client.refusesArrow(type);
    if (refused && (own || isArrow(preset))) {
      throw new HttpMediaTypeNotAcceptableException(ARROW);
    }
    if (refused || !(own || isArrow(type))) {
      withdrawArrow(request);
      return null;
    }
    ShallowEtagHeaderFilter.disableContentCaching(request);
    return client.encoding(limits.options().encoding(), type);
  }

  private Collection<MediaType> offers(Body body, HttpServletRequest request) {
    Collection<MediaType> produces = produces(request);
    if (!produces.isEmpty() || body.type() instanceof BodyType.Own) {
      return produces;
    }
    Stream<MediaType> streaming =
        body.many()
            ? Stream.of(MediaType.APPLICATION_NDJSON, MediaType.TEXT_EVENT_STREAM)
            : Stream.empty();
    return Stream.concat(Stream.concat(json.mediaTypes(body.element()), ARROW.stream()), streaming)
        .toList();
  }

  private static @Nullable MediaType presetType(
      @Nullable Object value, HttpServletResponse response) {
    MediaType type =
        value instanceof HttpEntity<?> entity ? entity.getHeaders().getContentType() : null;
    String set = response.getContentType();
    return type == null && set != null ? MediaType.parseMediaType(set) : type;
  }

  /** Leaves those of a route's other types that the client accepts. */
  private static void withdrawArrow(HttpServletRequest request)
      throws HttpMediaTypeNotAcceptableException {
    List<MediaType> rest = Negotiation.withoutArrow(produces(request));
    if (rest.isEmpty() && !produces(request).isEmpty()) {
      throw new HttpMediaTypeNotAcceptableException(rest);
    }
    if (!rest.isEmpty()) {
      request.setAttribute(PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE, new LinkedHashSet<>(rest));
    }
  }

  @SuppressWarnings("unchecked") // the attribute's documented type
  private static Collection<MediaType> produces(HttpServletRequest request) {
    var types = (Collection<MediaType>) request.getAttribute(PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE);
    return types == null ? List.of() : types;
  }
}
