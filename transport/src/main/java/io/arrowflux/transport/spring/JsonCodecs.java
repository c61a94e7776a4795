package io.arrowflux.transport.spring;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Looks into Spring's Jackson encoders, decoders and converters. It goes by the names of methods,
 * since the classes differ between Jackson 2 and 3, and no one class path need have them all.
 */
final class JsonCodecs {
  private static final Pattern CODING = Pattern.compile("(customize|encode|decode|read|write).*");
  private static final Pattern VIEW_HINT = Pattern.compile(".*([jJ]sonView|FilterProvider)");

  private JsonCodecs() {}

  /**
   * The mapper that a codec uses for a class.
   *
   * @throws IllegalArgumentException if the mapper alone does not decide what the codec does
   */
  static Object mapperOf(Object codec, Class<?> type) {
    Object mapper = call(codec, "get(Object)?Mapper");
    if (mapper == null || isCustomized(codec.getClass())) {
      throw new IllegalArgumentException("it is left to " + codec.getClass().getName());
    }
    if (call(codec, "get(Object)?MappersForType", type) instanceof Map<?, ?> special
        && !special.isEmpty()) {
      throw new IllegalArgumentException("its mapper depends on the media type");
    }
    return mapper;
  }

  /** Whether hints for a codec name a view or filters. */
  static boolean narrow(Map<String, Object> hints) {
    return hints.keySet().stream().anyMatch(VIEW_HINT.asMatchPredicate());
  }

  /** A subclass that only sets media types or a mapper is as good as Spring's own. */
  private static boolean isCustomized(Class<?> codec) {
    return Stream.<Class<?>>iterate(codec, Objects::nonNull, Class::getSuperclass)
        .takeWhile(type -> !type.getName().startsWith("org.springframework.http."))
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .map(Method::getName)
        .anyMatch(CODING.asMatchPredicate());
  }

  private static @Nullable Object call(Object codec, String name, Object... arguments) {
    return Stream.of(codec.getClass().getMethods())
        .filter(method -> method.getDeclaringClass().getSimpleName().contains("Jackson"))
        .filter(method -> method.getName().matches(name))
        .filter(method -> method.getParameterCount() == arguments.length)
        .findFirst()
        .map(method -> ReflectionUtils.invokeMethod(method, codec, arguments))
        .orElse(null);
  }
}
