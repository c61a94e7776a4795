package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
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
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.ser.BeanPropertyWriter;

/**
 * Asks Jackson 3.
 *
 * @param whole whether this is the property's own value, rather than something inside it
 */
record Jackson3Site(
    ObjectMapper mapper,
    boolean writing,
    JavaType javaType,
    @Nullable BeanProperty property,
    boolean whole)
    implements Site {

  static Site ofBody(Object mapper, Type type, boolean writing) {
    var jackson = (ObjectMapper) mapper;
    return new Jackson3Site(jackson, writing, jackson.constructType(type), null, false);
  }

  @Override
  public Class<?> type() {
    return javaType.getRawClass();
  }

  @Override
  public Object handler() {
    return writing ? serializer() : deserializer();
  }

  @Override
  public List<@Nullable Object> hooks() {
    MapperConfig<?> config = config();
    AnnotationIntrospector asked = config.getAnnotationIntrospector();
    AnnotatedMember member = member();
    List<@Nullable Object> hooks = new ArrayList<>();
    hooks.add(config.getActiveView());
    if (writing) {
      hooks.add(asked.findFilterId(config, annotations()));
      hooks.add(serializer().usesObjectId() ? "object ids" : null);
    } else if (deserializer() instanceof BeanDeserializerBase bean) {
      addCreation(bean, hooks);
    }
    if (member != null && writing) {
      Collections.addAll(
          hooks,
          asked.findFilterId(config, member),
          asked.findKeySerializer(config, member),
          asked.findContentSerializer(config, member),
          asked.findSerializationContentConverter(config, member));
    } else if (member != null) {
      Collections.addAll(
          hooks,
          asked.findKeyDeserializer(config, member),
          asked.findContentDeserializer(config, member),
          asked.findDeserializationContentConverter(config, member));
    }
    return hooks;
  }

  private void addCreation(BeanDeserializerBase bean, List<@Nullable Object> hooks) {
    ValueInstantiator creator = bean.getValueInstantiator();
    BeanDescription description = description();
    Collections.addAll(
        hooks,
        bean.getObjectIdReader(reader()),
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
  public boolean isPolymorphic() {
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
    return content == null ? null : new Jackson3Site(mapper, writing, content, property, false);
  }

  @Override
  public @Nullable Class<?> keyType() {
    return javaType.isMapLikeType() ? javaType.getKeyType().getRawClass() : null;
  }

  @Override
  public Object keyHandler() {
    return writing
        ? writer().findKeySerializer(javaType.getKeyType(), property)
        : reader().findKeyDeserializer(javaType.getKeyType(), property);
  }

  @Override
  public List<Property> properties() {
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
        inner.getName(), inner, element, new Jackson3Site(mapper, writing, type, inner, true));
  }

  @Override
  public Site holding(Class<?> subclass) {
    return new Jackson3Site(mapper, writing, mapper.constructType(subclass), property, whole);
  }

  @Override
  public Site mirrored() {
    return new Jackson3Site(mapper, !writing, javaType, property, false);
  }

  @Override
  public String write(Object value) {
    var text = new StringWriter();
    try (JsonGenerator out = mapper.createGenerator(text)) {
      serializer().serialize(value, out, writer());
    }
    return text.toString();
  }

  @Override
  public String writeBody(Object value) {
    return mapper.writeValueAsString(value);
  }

  @Override
  public Object readBody(String json, Class<?> type) {
    return mapper.readValue(json, type);
  }

  private ValueSerializer<Object> serializer() {
    if (whole && property instanceof BeanPropertyWriter writer) {
      return writer.hasSerializer()
          ? writer.getSerializer()
          : writer().findPrimaryPropertySerializer(javaType, property);
    }
    return writer().findContentValueSerializer(javaType, property);
  }

  private ValueDeserializer<Object> deserializer() {
    return whole && property instanceof SettableBeanProperty setter
        ? setter.getValueDeserializer()
        : reader().findContextualValueDeserializer(javaType, property);
  }

  private @Nullable AnnotatedMember member() {
    return property == null ? null : property.getMember();
  }

  private MapperConfig<?> config() {
    return writing ? mapper.serializationConfig() : mapper.deserializationConfig();
  }

  private AnnotatedClass annotations() {
    return (writing ? writer() : reader()).introspectClassAnnotations(javaType);
  }

  private BeanDescription description() {
    return reader().introspectBeanDescription(javaType);
  }

  private SerializationContext writer() {
    return mapper._serializationContext();
  }

  private DeserializationContext reader() {
    return mapper._deserializationContext();
  }
}
