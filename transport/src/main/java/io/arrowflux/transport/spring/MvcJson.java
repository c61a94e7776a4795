package io.arrowflux.transport.spring;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.http.MediaType;
import org.springframework.http.converter.GenericHttpMessageConverter;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.SmartHttpMessageConverter;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.servlet.mvc.method.annotation.JsonViewRequestBodyAdvice;
import org.springframework.web.servlet.mvc.method.annotation.JsonViewResponseBodyAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

/** What Spring MVC does with a body, in one direction, when it is not Arrow. */
final class MvcJson {
  /** From Spring 7.1 on, it helps Jackson to resolve type variables, and changes no value. */
  private static final String TYPE_HINT_ADVICE =
      JsonViewRequestBodyAdvice.class.getPackageName() + ".ContextClassRequestBodyAdvice";

  private final boolean writing;
  private final RequestMappingHandlerAdapter adapter;

  MvcJson(RequestMappingHandlerAdapter adapter, boolean writing) {
    this.writing = writing;
    this.adapter = adapter;
  }

  Optional<HttpMessageConverter<?>> converter(ResolvableType type) {
    return Stream.concat(converters(type, MediaType.APPLICATION_JSON), converters(type, null))
        .findFirst();
  }

  Stream<MediaType> mediaTypes(ResolvableType type) {
    return converters(type, null)
        .flatMap(converter -> converter.getSupportedMediaTypes(type.toClass()).stream());
  }

  /** Whether a view, or advice of the application's that may do anything, gets at the JSON. */
  @SuppressWarnings("unchecked") // the class of a converter is a converter's class
  boolean isAdvised(Object processor, MethodParameter body, ResolvableType type) {
    HttpMessageConverter<?> converter = converter(type).orElse(null);
    if (converter == null) {
      return false;
    }
    var json = (Class<? extends HttpMessageConverter<?>>) converter.getClass();
    List<?> all;
    try { // Spring has no getter for the advice that a processor was made with
      Object chain =
          Objects.requireNonNull(new DirectFieldAccessor(processor).getPropertyValue("advice"));
      all =
          (List<?>)
              new DirectFieldAccessor(chain)
                  .getPropertyValue(writing ? "responseBodyAdvice" : "requestBodyAdvice");
    } catch (RuntimeException unknown) {
      return true;
    }
    Stream<Object> applicable =
        Objects.requireNonNull(all).stream()
            .filter(
                each ->
                    !(each instanceof ControllerAdviceBean bean)
                        || bean.isApplicableToBeanType(body.getContainingClass()))
            .map(each -> each instanceof ControllerAdviceBean bean ? bean.resolveBean() : each)
            .filter(advice -> !advice.getClass().getName().equals(TYPE_HINT_ADVICE));
    return Stream.concat(
            Stream.of(writing ? new JsonViewResponseBodyAdvice() : new JsonViewRequestBodyAdvice()),
            applicable)
        .anyMatch(
            advice ->
                writing
                    ? ((ResponseBodyAdvice<?>) advice).supports(body, json)
                    : ((RequestBodyAdvice) advice).supports(body, type.getType(), json));
  }

  private Stream<HttpMessageConverter<?>> converters(ResolvableType type, @Nullable MediaType as) {
    return adapter.getMessageConverters().stream()
        .filter(converter -> !(converter instanceof MvcConverter) && takes(converter, type, as));
  }

  private boolean takes(
      HttpMessageConverter<?> converter, ResolvableType type, @Nullable MediaType as) {
    Class<?> raw = type.toClass();
    if (converter instanceof GenericHttpMessageConverter<?> generic) {
      return writing
          ? generic.canWrite(type.getType(), raw, as)
          : generic.canRead(type.getType(), null, as);
    }
    if (converter instanceof SmartHttpMessageConverter<?> smart) {
      return writing ? smart.canWrite(type, raw, as) : smart.canRead(type, as);
    }
    return writing ? converter.canWrite(raw, as) : converter.canRead(raw, as);
  }
}
