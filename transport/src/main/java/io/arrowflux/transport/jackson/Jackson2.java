package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.ser.BasicSerializerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The adapter for Jackson 2. */
record Jackson2(ObjectMapper jackson) implements Jackson {
  static Jackson of(Object mapper) {
    return new Jackson2((ObjectMapper) mapper);
  }

  @Override
  public Named mapper() {
    return Named.of(jackson);
  }

  @Override
  public Named config(boolean writing) {
    return Named.of(
        writing ? jackson.getSerializationConfig() : jackson.getDeserializationConfig());
  }

  @Override
  public Named context(boolean writing) {
    return Named.of(
        writing
            ? jackson.getSerializerProviderInstance()
            : ((DefaultDeserializationContext) jackson.getDeserializationContext())
                .createDummyInstance(jackson.getDeserializationConfig()));
  }

  @Override
  public Named annotationsOf(Named type, boolean writing) {
    return config(writing).call("introspectClassAnnotations", type).call("getClassInfo");
  }

  @Override
  public Named descriptionOf(Named type) {
    return config(false).call("introspect", type);
  }

  @Override
  public Named ask(boolean writing, String question, Named annotated) {
    Named introspector = config(writing).call("getAnnotationIntrospector");
    return question.endsWith("ByName")
        ? introspector.call(question, config(writing), annotated)
        : introspector.call(question, annotated);
  }

  @Override
  public Named objectIdReaderOf(Named bean) {
    return bean.call("getObjectIdReader");
  }

  @Override
  public JsonSetter.Value defaultNulls() {
    return jackson.getDeserializationConfig().getDefaultSetterInfo();
  }

  @Override
  public List<Object> serializerSources() {
    List<Object> sources = new ArrayList<>(List.of(jackson.getSerializerFactory()));
    if (jackson.getSerializerFactory() instanceof BasicSerializerFactory factory) {
      factory.getFactoryConfig().serializers().forEach(sources::add);
    }
    return sources;
  }

  @Override
  public Map<Enum<?>, Boolean> features(boolean writing) {
    return writing
        ? Stream.of(SerializationFeature.values())
            .collect(Collectors.toMap(each -> each, jackson::isEnabled))
        : Stream.of(DeserializationFeature.values())
            .collect(Collectors.toMap(each -> each, jackson::isEnabled));
  }
}
