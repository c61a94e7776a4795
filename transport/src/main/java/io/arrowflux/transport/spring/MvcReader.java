package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.SharedLimits;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpEntity;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import reactor.core.publisher.Flux;

/** Reads the Arrow bodies of Spring MVC's requests, and leaves all others to Spring. */
final class MvcReader implements HandlerMethodArgumentResolver {
  private final SharedLimits limits;
  private final MvcChain<HandlerMethodArgumentResolver> chain;
  private final MvcJson json;
  private final BodyTypes types;
  private final BodyDecoder.Limit limit;
  private final HeldBodies held;

  MvcReader(
      SharedLimits limits,
      RequestMappingHandlerAdapter adapter,
      List<HandlerMethodArgumentResolver> resolvers) {
    this.limits = limits;
    chain = new MvcChain<>(adapter::getArgumentResolvers, List.copyOf(resolvers));
    json = new MvcJson(adapter, false);
    types = new BodyTypes(false, json::converter);
    limit = new BodyDecoder.Limit(limits.options().maxMessageBytes(), "maxMessageBytes");
    held = new HeldBodies(limits.options().maxMemoryBytes());
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return (parameter.hasParameterAnnotation(RequestBody.class) || isEntity(parameter))
        && next(parameter).isPresent();
  }

  @Override
  public @Nullable Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest web,
      @Nullable WebDataBinderFactory binders)
      throws Exception {
    var request = Objects.requireNonNull(web.getNativeRequest(HttpServletRequest.class));
    ResolvableType declared = ResolvableType.forMethodParameter(parameter);
    ResolvableType type =
        isEntity(parameter) || declared.toClass() == Optional.class
            ? declared.getGeneric()
            : declared;
    boolean streamed = type.toClass() == Flux.class;
    ResolvableType element = streamed ? type.getGeneric() : type;
    HandlerMethodArgumentResolver next = next(parameter).orElseThrow();
    boolean ours =
        BodyTypes.holdsBatches(element)
            || (isArrow(request.getContentType())
                && MvcChain.isStock(next)
                && types.of(element) instanceof BodyType.Mapped
                && !json.isAdvised(next, parameter, element));
    Callable<@Nullable Object> resolve =
        () -> next.resolveArgument(parameter, container, web, binders);
    return ours
        ? MvcConverter.during(reading(element, streamed, request), resolve)
        : resolve.call();
  }

  private Optional<HandlerMethodArgumentResolver> next(MethodParameter parameter) {
    return chain.after(this, resolver -> resolver.supportsParameter(parameter));
  }

  private MvcConverter.Reading reading(
      ResolvableType element, boolean streamed, HttpServletRequest request) {
    Peer peer = MvcConverter.peer(request);
    UnaryOperator<Throwable> asStatus = error -> BodyDecoder.refusal(limits, peer, error);
    return in -> {
      var body = new ServletBody(request);
      var decoder = new BodyDecoder(element, types.of(element), limit, held, body.end());
      var input = new Input(body.chunks(in), Input.End.BODY);
      Function<Function<ArrowStream, Flux<Object>>, Flux<Object>> decode =
          scope ->
              limits
                  .within(peer, null, streams -> streams.decode(input, scope))
                  .onErrorMap(asStatus);
      return streamed ? decode.apply(decoder::all) : decoder.single(decode, asStatus).block();
    };
  }

  private static boolean isEntity(MethodParameter parameter) {
    return HttpEntity.class.isAssignableFrom(parameter.getParameterType());
  }

  private static boolean isArrow(@Nullable String contentType) {
    try {
      return contentType != null && Negotiation.isArrow(MediaType.parseMediaType(contentType));
    } catch (InvalidMediaTypeException e) {
      return false; // Spring has its own answer to such a request
    }
  }
}
