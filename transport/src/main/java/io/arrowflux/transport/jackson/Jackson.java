package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonSetter;
import java.util.List;
import java.util.Map;

/**
 * What differs between Jackson 2 and 3. They share no class but their annotations, yet nearly all
 * names of methods, so everything else is asked by name through {@link Named}.
 */
interface Jackson {
  /** Only the Jackson that the mapper belongs to gets loaded, so the other may be absent. */
  static Jackson of(Object mapper) {
    return Named.of(mapper).extendsClass("tools.jackson.databind.ObjectMapper")
        ? Jackson3.of(mapper)
        : Jackson2.of(mapper);
  }

  Named mapper();

  Named config(boolean writing);

  /** What finds serializers, or deserializers. */
  Named context(boolean writing);

  Named annotationsOf(Named type, boolean writing);

  /** A class's properties, as they are read. */
  Named descriptionOf(Named type);

  /** Asks the annotation introspector about a class or a member. */
  Named ask(boolean writing, String question, Named annotated);

  Named objectIdReaderOf(Named beanDeserializer);

  JsonSetter.Value defaultNulls();

  /** What may find a serializer for a class that is only known once there is a value. */
  List<Object> serializerSources();

  /** Each feature of a direction, and whether it is on. */
  Map<Enum<?>, Boolean> features(boolean writing);
}
