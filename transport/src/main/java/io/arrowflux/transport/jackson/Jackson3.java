package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonSetter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationFeature;

/** The adapter for Jackson 3. */
record Jackson3(ObjectMapper jackson) implements Jackson {
  static Jackson of(Object mapper) {
    return new Jackson3((ObjectMapper) mapper);
  }

  @Override
  public Named mapper() {
    return Named.of(jackson);
  }

  @Override
  public Named config(boolean writing) {
    return Named.of(writing ? jackson.serializationConfig() : jackson.deserializationConfig());
  }

  @Override
  public Named context(boolean writing) {
    return Named.of(writing ? jackson._serializationContext() : jackson._deserializationContext());
  }

  @Override
  public Named annotationsOf(Named type, boolean writing) {
    return context(writing).call("introspectClassAnnotations", type);
  }

  @Override
  public Named descriptionOf(Named type) {
    return context(false).call("introspectBeanDescription", type);
  }

  @Override
  public Named ask(boolean writing, String question, Named annotated) {
    return config(writing)
        .call("getAnnotationIntrospector")
        .call(question, config(writing), annotated);
  }

  @Override
  public Named objectIdReaderOf(Named bean) {
    return bean.call("getObjectIdReader", context(false));
  }

  @Override
  public JsonSetter.Value defaultNulls() {
    return jackson.deserializationConfig().getDefaultNullHandling();
  }

  @Override
  public List<Object> serializerSources() {
    List<Object> sources = new ArrayList<>(List.of(jackson.rebuild().serializerFactory()));
    mapper().call("registeredModules").elements().forEach(module -> sources.add(module.value()));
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
