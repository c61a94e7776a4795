package io.arrowflux.transport.jackson;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object of either Jackson, or null, whose public methods are called by name. Whatever goes
 * wrong is an {@link IllegalArgumentException}, so a Jackson that we do not understand stays JSON.
 */
record Named(@Nullable Object orNull) {
  private static final ClassValue<Map<String, List<Method>>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
          return withSuperclasses(type)
              .flatMap(each -> Stream.of(each.getMethods()))
              .distinct()
              .collect(Collectors.groupingBy(Method::getName));
        }
      };

  static Named of(@Nullable Object value) {
    return new Named(value);
  }

  Object value() {
    if (orNull == null) {
      throw new IllegalArgumentException("Jackson gave null where a value was expected");
    }
    return orNull;
  }

  boolean isPresent() {
    return orNull != null;
  }

  boolean isTrue() {
    return Boolean.TRUE.equals(orNull);
  }

  /** By a superclass's full or simple name. */
  boolean extendsClass(String name) {
    return orNull != null
        && withSuperclasses(orNull.getClass())
            .anyMatch(type -> type.getName().equals(name) || type.getSimpleName().equals(name));
  }

  /** The items of an iterator, a collection or a map's values. */
  List<Named> elements() {
    Object items =
        orNull instanceof Map<?, ?> map
            ? map.values()
            : Objects.requireNonNullElse(orNull, List.of());
    List<Named> all = new ArrayList<>();
    (items instanceof Iterable<?> iterable ? iterable.iterator() : (Iterator<?>) items)
        .forEachRemaining(item -> all.add(of(item)));
    return all;
  }

  Named call(String name, @Nullable Object... given) {
    Object[] arguments =
        Stream.of(given).map(each -> each instanceof Named named ? named.orNull : each).toArray();
    Method method =
        METHODS.get(value().getClass()).getOrDefault(name, List.of()).stream()
            .filter(each -> takes(each, arguments) && each.canAccess(orNull))
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException(value().getClass() + " has no " + name));
    try {
      return of(method.invoke(orNull, arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
    }
  }

  private static Stream<Class<?>> withSuperclasses(Class<?> type) {
    return Stream.iterate(type, Objects::nonNull, Class::getSuperclass);
  }

  private static boolean takes(Method method, @Nullable Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == arguments.length
        && !Modifier.isStatic(method.getModifiers())
        && IntStream.range(0, types.length)
            .allMatch(i -> arguments[i] == null || types[i].isInstance(arguments[i]));
  }
}
