package io.arrowflux.transport.spring;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.servlet.mvc.method.annotation.AbstractMessageConverterMethodProcessor;
import org.springframework.web.servlet.mvc.method.annotation.HttpEntityMethodProcessor;
import org.springframework.web.servlet.mvc.method.annotation.RequestResponseBodyMethodProcessor;

/**
 * The argument resolvers or return-value handlers that follow ours. They are looked up for each
 * call, since applications replace and wrap them at any time.
 */
record MvcChain<T>(Supplier<@Nullable List<T>> current, List<T> atFirst) {
  private static final Set<Class<?>> STOCK =
      Set.of(RequestResponseBodyMethodProcessor.class, HttpEntityMethodProcessor.class);

  /** From Spring 7.1 on, it chooses between two of the others by an entity's body. */
  private static final String ENTITY_DISPATCHER =
      HttpEntityMethodProcessor.class.getPackageName() + ".ResponseEntityReturnValueHandler";

  /** Whether it is Spring's own, which does nothing to a body but advise and convert it. */
  static boolean isStock(Object link) {
    return STOCK.contains(link.getClass());
  }

  /** The handler that converts an entity's body, if this one only chooses it. */
  static HandlerMethodReturnValueHandler withoutDispatcher(
      HandlerMethodReturnValueHandler handler) {
    return handler.getClass().getName().equals(ENTITY_DISPATCHER)
        ? (HandlerMethodReturnValueHandler)
            Objects.requireNonNull(
                new DirectFieldAccessor(handler).getPropertyValue("httpEntityMethodProcessor"))
        : handler;
  }

  /** Whether it may be the one that hands a body to the converters. */
  static boolean converts(Object link) {
    return link instanceof AbstractMessageConverterMethodProcessor
        || link.getClass().getName().equals(ENTITY_DISPATCHER)
        || !isSprings(link);
  }

  boolean isAllSprings(T ours) {
    return Objects.requireNonNullElse(current.get(), atFirst).stream()
        .allMatch(link -> link.equals(ours) || isSprings(link));
  }

  /** The one that Spring would have called, were ours not there. */
  Optional<T> after(T ours, Predicate<T> supports) {
    List<T> now = Objects.requireNonNullElse(current.get(), List.of());
    int place = now.indexOf(ours);
    // If ours is not in the list, a wrapper around it has already done its work.
    return (place < 0 ? atFirst : now.subList(place + 1, now.size()))
        .stream().filter(supports).findFirst();
  }

  private static boolean isSprings(Object link) {
    return link.getClass().getName().startsWith("org.springframework.");
  }
}
