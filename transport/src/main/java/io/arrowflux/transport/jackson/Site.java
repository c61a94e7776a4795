package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.StringWriter;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place where Jackson writes or reads a value: a body, a property, or the contents of either. It
 * answers questions about that place, and {@link Follower} draws the conclusions.
 *
 * @param property absent for a body
 * @param whole whether this is the property's own value, rather than something inside it
 */
record Site(Jackson jackson, boolean writing, Named javaType, Named property, boolean whole) {
  /** A property, with Jackson's object for it and the getter, setter, field or parameter. */
  record Property(String name, Named handler, @Nullable AnnotatedElement member, Site site) {}

  /** A rule on the names of a bean's properties, or on a map's keys. */
  record Names(Set<String> ignored, @Nullable Set<String> included) {
    static Names of(
        JsonIgnoreProperties.@Nullable Value ignored,
        JsonIncludeProperties.@Nullable Value included,
        boolean writing) {
      var ignorals = ignored == null ? JsonIgnoreProperties.Value.empty() : ignored;
      return new Names(
          writing
              ? ignorals.findIgnoredForSerialization()
              : ignorals.findIgnoredForDeserialization(),
          included == null ? null : included.getIncluded());
    }

    boolean allows(String name) {
      return !ignored.contains(name) && (included == null || included.contains(name));
    }

    boolean allowsAll() {
      return ignored.isEmpty() && included == null;
    }
  }

  static Site ofBody(Object mapper, Type type, boolean writing) {
    Jackson jackson = Jackson.of(mapper);
    return new Site(
        jackson, writing, jackson.mapper().call("constructType", type), Named.of(null), false);
  }

  Class<?> type() {
    return (Class<?>) javaType.call("getRawClass").value();
  }

  /** The serializer or deserializer, as it is set up for this place. */
  Named handler() {
    if (!writing) {
      return whole
          ? property.call("getValueDeserializer")
          : context().call("findContextualValueDeserializer", javaType, property);
    } else if (whole && property.call("hasSerializer").isTrue()) {
      return property.call("getSerializer");
    }
    return context()
        .call(
            whole ? "findPrimaryPropertySerializer" : "findContentValueSerializer",
            javaType,
            property);
  }

  /** What is set to take part besides the handler: views, filters, converters and creators. */
  List<Object> hooks() {
    List<Named> hooks = new ArrayList<>(List.of(config().call("getActiveView")));
    if (writing) {
      hooks.add(jackson.ask(true, "findFilterId", annotations()));
      hooks.add(Named.of(handler().call("usesObjectId").isTrue() ? "object ids" : null));
    } else if (handler().extendsClass("BeanDeserializerBase")) {
      addCreation(handler(), hooks);
    }
    List<String> questions =
        writing
            ? List.of(
                "findFilterId",
                "findKeySerializer",
                "findContentSerializer",
                "findNullSerializer",
                "findSerializationContentConverter")
            : List.of(
                "findKeyDeserializer",
                "findContentDeserializer",
                "findDeserializationContentConverter");
    if (member().isPresent()) {
      questions.forEach(question -> hooks.add(jackson.ask(writing, question, member())));
    }
    return hooks.stream().filter(Named::isPresent).map(Named::value).toList();
  }

  boolean isPolymorphic() {
    return jackson.context(true).call("findTypeSerializer", javaType).isPresent();
  }

  List<Names> names() {
    List<Names> rules = new ArrayList<>();
    rules.add(
        names(
            config().call("getDefaultPropertyIgnorals", type(), annotations()),
            config().call("getDefaultPropertyInclusions", type(), annotations())));
    if (member().isPresent()) {
      rules.add(
          names(
              jackson.ask(writing, "findPropertyIgnoralByName", member()),
              jackson.ask(writing, "findPropertyInclusionByName", member())));
    }
    return rules;
  }

  /** Whether a bean skips a property that it does not have, rather than failing. */
  Predicate<String> skipsUnknown() {
    List<Named> rules =
        new ArrayList<>(
            List.of(config().call("getDefaultPropertyIgnorals", type(), annotations())));
    if (member().isPresent()) {
      rules.add(jackson.ask(false, "findPropertyIgnoralByName", member()));
    }
    if (!Settings.isOn(jackson, "FAIL_ON_UNKNOWN_PROPERTIES")
        || rules.stream()
            .filter(Named::isPresent)
            .anyMatch(rule -> rule.call("getIgnoreUnknown").isTrue())) {
      return name -> true;
    }
    Named description = jackson.descriptionOf(javaType);
    Set<Object> ignored = new HashSet<>();
    description.call("findProperties"); // which collects the ignored names
    description
        .call("getIgnoredPropertyNames")
        .elements()
        .forEach(name -> ignored.add(name.value()));
    names().forEach(rule -> ignored.addAll(rule.ignored()));
    return ignored::contains;
  }

  /** When a property is written at all. */
  JsonInclude.Value inclusion() {
    return JsonInclude.Value.mergeAll(
        JsonInclude.Value.from(
            (JsonInclude) property.call("getContextAnnotation", JsonInclude.class).orNull()),
        (JsonInclude.Value)
            property
                .call("findPropertyInclusion", config(), member().call("getDeclaringClass"))
                .orNull());
  }

  /** What becomes of a null for a property, and of one within it, wherever that was set. */
  List<Object> nullRules() {
    Named metadata = property.call("getMetadata");
    return Stream.of(
            metadata.call("getValueNulls").orNull(),
            metadata.call("getContentNulls").orNull(),
            jackson.defaultNulls().getValueNulls(),
            jackson.defaultNulls().getContentNulls())
        .filter(Objects::nonNull)
        .toList();
  }

  /** An annotation of the property, wherever it was declared: mix-ins count. */
  <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return property.isPresent() ? kind.cast(property.call("getAnnotation", kind).orNull()) : null;
  }

  /** The elements, values or referent of a container. */
  @Nullable Site content() {
    Named content = javaType.call("getContentType");
    return content.isPresent() ? new Site(jackson, writing, content, property, false) : null;
  }

  @Nullable Class<?> keyType() {
    return javaType.call("isMapLikeType").isTrue()
        ? (Class<?>) javaType.call("getKeyType").call("getRawClass").value()
        : null;
  }

  Object keyHandler() {
    return context()
        .call(
            writing ? "findKeySerializer" : "findKeyDeserializer",
            javaType.call("getKeyType"),
            property)
        .value();
  }

  /** Only for a handler that is the one for plain beans. */
  List<Property> properties() {
    return handler().call("properties").elements().stream()
        .filter(each -> writing || !each.call("isIgnorable").isTrue())
        .map(this::describe)
        .toList();
  }

  /** The same place, holding a subclass. */
  Site holding(Class<?> subclass) {
    return new Site(
        jackson, writing, jackson.mapper().call("constructType", subclass), property, whole);
  }

  /** The same place, in the other direction. */
  Site mirrored() {
    return new Site(jackson, !writing, javaType, property, false);
  }

  /** The JSON that this place writes. */
  String write(Object value) {
    var text = new StringWriter();
    Named out = jackson.mapper().call("createGenerator", text);
    handler().call("serialize", value, out, context());
    out.call("close");
    return text.toString();
  }

  /** The JSON of a whole body. */
  String writeBody(Object value) {
    return (String) jackson.mapper().call("writeValueAsString", value).value();
  }

  @Nullable Object readBody(String json, Class<?> type) {
    return jackson.mapper().call("readValue", json, type).orNull();
  }

  private void addCreation(Named bean, List<Named> hooks) {
    Named creator = bean.call("getValueInstantiator");
    Named description = jackson.descriptionOf(javaType);
    Named defaultCreator = creator.call("getDefaultCreator");
    boolean takesProperties =
        creator.call("canCreateFromObjectWith").isTrue()
            || creator.call("canCreateUsingDefault").isTrue();
    Collections.addAll(
        hooks,
        jackson.objectIdReaderOf(bean),
        creator.call("getDelegateCreator"),
        creator.call("getArrayDelegateCreator"),
        description.call("findAnySetterAccessor"),
        config().call("getProblemHandlers"),
        defaultCreator.extendsClass("AnnotatedMethod") ? defaultCreator : Named.of(null),
        Named.of(takesProperties ? null : "a creator without properties"),
        Settings.isStock(creator.value()) ? Named.of(null) : creator);
    hooks.addAll(description.call("findInjectables").elements());
    description.call("findProperties").elements().stream()
        .map(definition -> definition.call("getPrimaryMember"))
        .filter(Named::isPresent)
        .forEach(
            member ->
                Stream.of(JsonUnwrapped.class, JsonAnySetter.class)
                    .forEach(kind -> hooks.add(member.call("getAnnotation", kind))));
    bean.call("creatorProperties")
        .elements()
        .forEach(parameter -> hooks.add(parameter.call("getInjectableValueId")));
  }

  private Property describe(Named inner) {
    Named forced =
        writing && inner.extendsClass("BeanPropertyWriter")
            ? inner.call("getSerializationType")
            : Named.of(null);
    Named member = inner.call("getMember");
    Object element =
        member.extendsClass("AnnotatedParameter")
            ? ((Executable) member.call("getMember").value())
                .getParameters()[(Integer) member.call("getIndex").value()]
            : member.isPresent() ? member.call("getAnnotated").orNull() : null;
    var site =
        new Site(
            jackson, writing, forced.isPresent() ? forced : inner.call("getType"), inner, true);
    return new Property(
        (String) inner.call("getName").value(), inner, (AnnotatedElement) element, site);
  }

  private Names names(Named ignored, Named included) {
    return Names.of(
        (JsonIgnoreProperties.Value) ignored.orNull(),
        (JsonIncludeProperties.Value) included.orNull(),
        writing);
  }

  private Named member() {
    return property.isPresent() ? property.call("getMember") : property;
  }

  private Named config() {
    return jackson.config(writing);
  }

  private Named context() {
    return jackson.context(writing);
  }

  private Named annotations() {
    return jackson.annotationsOf(javaType, writing);
  }
}
