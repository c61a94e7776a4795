package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonSetter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** A mapper of either Jackson, set up as Spring Boot would. */
interface Json {
  Object mapper();

  String write(Object value) throws IOException;

  <T> T read(String json, Class<T> type) throws IOException;

  Json withMixIn(Class<?> target, Class<?> mixIn);

  Json withSnakeCase();

  Json withDefaultView(Class<?> view);

  /** With a module that writes and reads all strings as stars. */
  Json withMaskedStrings();

  Json withNulls(JsonSetter.Value rule);

  Json withBlanksAsNull();

  /** With a SimpleModule that writes a class as null. */
  Json withNullFor(Class<?> type);

  /** With a module that finds its serializers itself, and writes a collection's class as null. */
  Json withModuleThatHides(Class<?> type);

  Map<String, Json> withEachFeatureFlipped();

  /** Classes with annotations that only this Jackson has, none of which columns can follow. */
  List<Class<?>> customized();

  /** Those of the class path. */
  static Stream<Json> all() {
    return Stream.concat(
        ifPresent("com.fasterxml", () -> Json2.create()), ifPresent("tools", () -> Json3.create()));
  }

  private static Stream<Json> ifPresent(String prefix, Supplier<Json> json) {
    return ClassUtils.isPresent(prefix + ".jackson.databind.ObjectMapper", null)
        ? Stream.of(json.get())
        : Stream.empty();
  }
}
