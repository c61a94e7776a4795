package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonSetter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.Version;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.module.SimpleSerializers;
import tools.jackson.databind.ser.std.NullSerializer;
import tools.jackson.databind.util.StdConverter;

record Json3(JsonMapper mapper) implements Json {
  static final class Out extends ValueSerializer<String> {
    @Override
    public void serialize(String value, JsonGenerator out, SerializationContext all) {
      out.writeString("***");
    }
  }

  static final class In extends ValueDeserializer<String> {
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
    return new Json3(
        JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES).build());
  }

  @Override
  public String write(Object value) {
    return mapper.writeValueAsString(value);
  }

  @Override
  public <T> T read(String json, Class<T> type) {
    return mapper.readValue(json, type);
  }

  @Override
  public Json withMixIn(Class<?> target, Class<?> mixIn) {
    return new Json3(mapper.rebuild().addMixIn(target, mixIn).build());
  }

  @Override
  public Json withSnakeCase() {
    return new Json3(
        mapper.rebuild().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build());
  }

  @Override
  public Json withDefaultView(Class<?> view) {
    return new Json3(mapper.rebuild().defaultView(view).build());
  }

  @Override
  public Json withMaskedStrings() {
    var module = new SimpleModule().addSerializer(String.class, new Out());
    return new Json3(
        mapper.rebuild().addModule(module.addDeserializer(String.class, new In())).build());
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
    return new Json3(mapper.rebuild().changeDefaultNullHandling(any -> rule).build());
  }

  @Override
  public Json withBlanksAsNull() {
    return new Json3(
        mapper
            .rebuild()
            .withCoercionConfig(
                String.class,
                text -> text.setCoercion(CoercionInputShape.EmptyString, CoercionAction.AsNull))
            .build());
  }

  @Override
  public Json withNullFor(Class<?> type) {
    return new Json3(
        mapper
            .rebuild()
            .addModule(new SimpleModule().addSerializer(type, NullSerializer.instance))
            .build());
  }

  @Override
  public Json withModuleThatHides(Class<?> type) {
    var module =
        new JacksonModule() {
          @Override
          public String getModuleName() {
            return "hiding";
          }

          @Override
          public Version version() {
            return Version.unknownVersion();
          }

          @Override
          public void setupModule(SetupContext context) {
            context.addSerializers(
                new SimpleSerializers().addSerializer(type, NullSerializer.instance));
          }
        };
    return new Json3(mapper.rebuild().addModule(module).build());
  }

  @Override
  public Map<String, Json> withEachFeatureFlipped() {
    Map<String, Json> all = new TreeMap<>();
    for (SerializationFeature feature : SerializationFeature.values()) {
      all.put(
          "write " + feature,
          new Json3(mapper.rebuild().configure(feature, !mapper.isEnabled(feature)).build()));
    }
    for (DeserializationFeature feature : DeserializationFeature.values()) {
      all.put(
          "read " + feature,
          new Json3(mapper.rebuild().configure(feature, !mapper.isEnabled(feature)).build()));
    }
    return all;
  }
}
