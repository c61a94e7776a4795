package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.module.SimpleSerializers;
import com.fasterxml.jackson.databind.ser.std.NullSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

record Json2(ObjectMapper mapper) implements Json {
  static final class Out extends JsonSerializer<String> {
    @Override
    public void serialize(String value, JsonGenerator out, SerializerProvider all)
        throws IOException {
      out.writeString("***");
    }
  }

  static final class In extends JsonDeserializer<String> {
    @Override
    public String deserialize(JsonParser in, DeserializationContext all) {
      return "***";
    }
  }

  static final class Mask extends StdConverter<String, String> {
    @Override
    public String convert(String value) {
      return "***";
    }
  }

  record Using(@JsonSerialize(using = Out.class) @JsonDeserialize(using = In.class) String a) {}

  record Converted(
      @JsonSerialize(converter = Mask.class) @JsonDeserialize(converter = Mask.class) String a) {}

  record InList(
      @JsonSerialize(contentUsing = Out.class) @JsonDeserialize(contentUsing = In.class)
          List<String> a) {}

  record InOptional(
      @JsonSerialize(contentConverter = Mask.class) @JsonDeserialize(contentConverter = Mask.class)
          Optional<String> a) {}

  static Json create() {
    return new Json2(
        new ObjectMapper()
            .findAndRegisterModules()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));
  }

  @Override
  public String write(Object value) throws IOException {
    return mapper.writeValueAsString(value);
  }

  @Override
  public <T> T read(String json, Class<T> type) throws IOException {
    return mapper.readValue(json, type);
  }

  @Override
  public Json withMixIn(Class<?> target, Class<?> mixIn) {
    return new Json2(mapper.copy().addMixIn(target, mixIn));
  }

  @Override
  public Json withSnakeCase() {
    return new Json2(mapper.copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
  }

  @Override
  public Json withDefaultView(Class<?> view) {
    return new Json2(
        mapper
            .copy()
            .setConfig(mapper.getSerializationConfig().withView(view))
            .setConfig(mapper.getDeserializationConfig().withView(view)));
  }

  @Override
  public Json withMaskedStrings() {
    var module = new SimpleModule().addSerializer(String.class, new Out());
    return new Json2(mapper.copy().registerModule(module.addDeserializer(String.class, new In())));
  }

  @Override
  public List<Class<?>> customized() {
    return List.of(Using.class, Converted.class, InList.class, InOptional.class);
  }

  @Override
  public String toString() {
    return "Jackson " + mapper.version();
  }

  @Override
  public Json withNulls(JsonSetter.Value rule) {
    return new Json2(mapper.copy().setDefaultSetterInfo(rule));
  }

  @Override
  public Json withBlanksAsNull() {
    ObjectMapper copy = mapper.copy();
    copy.coercionConfigFor(String.class)
        .setCoercion(CoercionInputShape.EmptyString, CoercionAction.AsNull);
    return new Json2(copy);
  }

  @Override
  public Json withNullFor(Class<?> type) {
    return new Json2(
        mapper
            .copy()
            .registerModule(new SimpleModule().addSerializer(type, NullSerializer.instance)));
  }

  @Override
  public Json withModuleThatHides(Class<?> type) {
    @SuppressWarnings("serial")
    var hiding = new SimpleSerializers() {};
    hiding.addSerializer(type, NullSerializer.instance);
    return new Json2(
        mapper
            .copy()
            .setSerializerFactory(mapper.getSerializerFactory().withAdditionalSerializers(hiding)));
  }

  @Override
  public Map<String, Json> withEachFeatureFlipped() {
    Map<String, Json> all = new TreeMap<>();
    for (SerializationFeature feature : SerializationFeature.values()) {
      all.put(
          "write " + feature,
          new Json2(mapper.copy().configure(feature, !mapper.isEnabled(feature))));
    }
    for (DeserializationFeature feature : DeserializationFeature.values()) {
      all.put(
          "read " + feature,
          new Json2(mapper.copy().configure(feature, !mapper.isEnabled(feature))));
    }
    return all;
  }
}
