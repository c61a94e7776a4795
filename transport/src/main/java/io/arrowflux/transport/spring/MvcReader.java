package io.arrowflux.transport.spring;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.guard.Guards;
import io.arrowflux.transport.guard.Input;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpEntity;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodArgumentResolverComposite;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.HttpEntityMethodProcessor;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestResponseBodyMethodProcessor;

/** Reads the Arrow bodies of Spring MVC's requests, and leaves all others to Spring. */
final class MvcReader implements HandlerMethodArgumentResolver {
  private final Guards guards;
  private final HandlerMethodArgumentResolver springs;
  private final MvcJson json;
  private final BodyTypes types;
  private final BodyDecoder.Limit limit;

  MvcReader(
      Guards guards,
      RequestMappingHandlerAdapter adapter,
      List<HandlerMethodArgumentResolver> resolvers) {
    this.guards = guards;
    springs = new HandlerMethodArgumentResolverComposite().addResolvers(resolvers);
    json = new MvcJson(adapter, false);
    types = new BodyTypes(false, json::converter);
    int bytes = guards.options().maxMessageBytes();
    limit = new BodyDecoder.Limit(bytes, Runtime.getRuntime().maxMemory() / 4, "maxMessageBytes");
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return (parameter.hasParameterAnnotation(RequestBody.class) || isEntity(parameter))
        && springs.supportsParameter(parameter);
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
    boolean ours =
        BodyTypes.holdsBatches(type)
            || (isArrow(request.getContentType())
                && types.of(type) instanceof BodyType.Mapped
                && !json.isAdvised(parameter, type));
    return (ours ? resolver(parameter, type, MvcConverter.peer(request)) : springs)
        .resolveArgument(parameter, container, web, binders);
  }

  /** Spring's own, which knows of validation and of bodies that are required. */
  private HandlerMethodArgumentResolver resolver(
      MethodParameter parameter, ResolvableType type, Peer peer) {
    var decoder = new BodyDecoder(type, types.of(type), limit);
    List<HttpMessageConverter<?>> converter =
        MvcConverter.reading(
            chunks ->
                guards
                    .within(
                        peer,
                        null,
                        streams -> streams.decode(new Input(chunks, Input.End.BODY), decoder::one))
                    .singleOrEmpty()
                    .onErrorMap(error -> BodyDecoder.refusal(guards, peer, error)));
    return isEntity(parameter)
        ? new HttpEntityMethodProcessor(converter)
        : new RequestResponseBodyMethodProcessor(converter);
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
