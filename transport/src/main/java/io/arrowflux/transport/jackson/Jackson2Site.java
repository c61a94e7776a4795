package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Asks Jackson 2.
 *
 * @param whole whether this is the property's own value, rather than something inside it
 */
record Jackson2Site(
    ObjectMapper mapper,
    boolean writing,
    JavaType javaType,
    @Nullable BeanProperty property,
    boolean whole)
    implements Site {

  static Site ofBody(Object mapper, Type type, boolean writing) {
    var jackson = (ObjectMapper) mapper;
    return new Jackson2Site(jackson, writing, jackson.constructType(type), null, false);
  }

  @Override
  public Class<?> type() {
    return javaType.getRawClass();
  }

  @Override
  public Object handler() throws IOException {
    return writing ? serializer() : deserializer();
  }

  @Override
  public List<@Nullable Object> hooks() throws IOException {
    MapperConfig<?> config = config();
    AnnotationIntrospector asked = config.getAnnotationIntrospector();
    AnnotatedMember member = member();
    List<@Nullable Object> hooks = new ArrayList<>();
    hooks.add(config.getActiveView());
    if (writing) {
      hooks.add(asked.findFilterId(annotations()));
      hooks.add(serializer().usesObjectId() ? "object ids" : null);
    } else if (deserializer() instanceof BeanDeserializerBase bean) {
      addCreation(bean, hooks);
    }
    if (member != null && writing) {
      Collections.addAll(
          hooks,
          asked.findFilterId(member),
          asked.findKeySerializer(member),
          asked.findContentSerializer(member),
          asked.findSerializationContentConverter(member));
    } else if (member != null) {
      Collections.addAll(
          hooks,
          asked.findKeyDeserializer(member),
          asked.findContentDeserializer(member),
          asked.findDeserializationContentConverter(member));
    }
    return hooks;
  }

  private void addCreation(BeanDeserializerBase bean, List<@Nullable Object> hooks) {
    ValueInstantiator creator = bean.getValueInstantiator();
    BeanDescription description = description();
    Collections.addAll(
        hooks,
        bean.getObjectIdReader(),
        creator.getDelegateCreator(),
        creator.getArrayDelegateCreator(),
        creator.getDefaultCreator() instanceof AnnotatedMethod factory ? factory : null,
        creator.canCreateFromObjectWith() || creator.canCreateUsingDefault()
            ? null
            : "a creator without properties",
        Follower.isJacksons(creator) ? null : creator);
    if (description.findInjectables() != null) {
      hooks.addAll(description.findInjectables().values());
    }
    description.findProperties().stream()
        .map(definition -> definition.getPrimaryMember())
        .filter(Objects::nonNull)
        .forEach(member -> hooks.add(member.getAnnotation(JsonUnwrapped.class)));
    bean.creatorProperties()
        .forEachRemaining(parameter -> hooks.add(parameter.getInjectableValueId()));
  }

  @Override
  public boolean isPolymorphic() throws IOException {
    return writer().findTypeSerializer(javaType) != null;
  }

  @Override
  public List<Names> names() {
    MapperConfig<?> config = config();
    AnnotatedMember member = member();
    List<Names> rules = new ArrayList<>();
    rules.add(
        Names.of(
            config.getDefaultPropertyIgnorals(type(), annotations()),
            config.getDefaultPropertyInclusions(type(), annotations()),
            writing));
    if (member != null) {
      AnnotationIntrospector asked = config.getAnnotationIntrospector();
      rules.add(
          Names.of(
              asked.findPropertyIgnoralByName(config, member),
              asked.findPropertyInclusionByName(config, member),
              writing));
    }
    return rules;
  }

  @Override
  public JsonInclude.Value inclusion() {
    AnnotatedMember member = member();
    if (property == null || member == null) {
      return JsonInclude.Value.empty();
    }
    return JsonInclude.Value.mergeAll(
        JsonInclude.Value.from(property.getContextAnnotation(JsonInclude.class)),
        property.findPropertyInclusion(config(), member.getDeclaringClass()));
  }

  @Override
  public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return property == null ? null : property.getAnnotation(kind);
  }

  @Override
  public @Nullable Site content() {
    JavaType content = javaType.getContentType();
    return content == null ? null : new Jackson2Site(mapper, writing, content, property, false);
  }

  @Override
  public @Nullable Class<?> keyType() {
    return javaType.isMapLikeType() ? javaType.getKeyType().getRawClass() : null;
  }

  @Override
  public Object keyHandler() throws IOException {
    return writing
        ? writer().findKeySerializer(javaType.getKeyType(), property)
        : reader().findKeyDeserializer(javaType.getKeyType(), property);
  }

  @Override
  public List<Property> properties() throws IOException {
    List<Property> all = new ArrayList<>();
    if (writing) {
      serializer().properties().forEachRemaining(writer -> all.add(describe(writer)));
    } else {
      ((BeanDeserializerBase) deserializer())
          .properties()
          .forEachRemaining(
              setter -> {
                if (!setter.isIgnorable()) {
                  all.add(describe(setter));
                }
              });
    }
    return all;
  }

  private Property describe(BeanProperty inner) {
    JavaType type =
        inner instanceof BeanPropertyWriter writer && writer.getSerializationType() != null
            ? writer.getSerializationType()
            : inner.getType();
    AnnotatedMember member = inner.getMember();
    AnnotatedElement element =
        member instanceof AnnotatedParameter parameter
            ? ((Executable) parameter.getMember()).getParameters()[parameter.getIndex()]
            : member == null ? null : member.getAnnotated();
    return new Property(
        inner.getName(), inner, element, new Jackson2Site(mapper, writing, type, inner, true));
  }

  @Override
  public Site holding(Class<?> subclass) {
    return new Jackson2Site(mapper, writing, mapper.constructType(subclass), property, whole);
  }

  @Override
  public Site mirrored() {
    return new Jackson2Site(mapper, !writing, javaType, property, false);
  }

  @Override
  public String write(Object value) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator out = mapper.createGenerator(text)) {
      serializer().serialize(value, out, writer());
    }
    return text.toString();
  }

  @Override
  public String writeBody(Object value) throws IOException {
    return mapper.writeValueAsString(value);
  }

  @Override
  public Object readBody(String json, Class<?> type) throws IOException {
    return mapper.readValue(json, type);
  }

  private JsonSerializer<Object> serializer() throws IOException {
    if (whole && property instanceof BeanPropertyWriter writer) {
      return writer.hasSerializer()
          ? writer.getSerializer()
          : writer().findPrimaryPropertySerializer(javaType, property);
    }
    return writer().findContentValueSerializer(javaType, property);
  }

  private JsonDeserializer<Object> deserializer() throws IOException {
    return whole && property instanceof SettableBeanProperty setter
        ? setter.getValueDeserializer()
        : reader().findContextualValueDeserializer(javaType, property);
  }

  private @Nullable AnnotatedMember member() {
    return property == null ? null : property.getMember();
  }

  private MapperConfig<?> config() {
    return writing ? mapper.getSerializationConfig() : mapper.getDeserializationConfig();
  }

  private AnnotatedClass annotations() {
    return config().introspectClassAnnotations(javaType).getClassInfo();
  }

  private BeanDescription description() {
    return mapper.getDeserializationConfig().introspect(javaType);
  }

  private SerializerProvider writer() {
    return mapper.getSerializerProviderInstance();
  }

  private DeserializationContext reader() {
    return ((DefaultDeserializationContext) mapper.getDeserializationContext())
        .createDummyInstance(mapper.getDeserializationConfig());
  }
}
