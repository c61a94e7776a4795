package io.arrowflux.transport.jackson;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import io.arrowflux.rows.mapping.View.Property;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Follows Jackson through a type. It looks at the serializers and deserializers that the mapper has
 * built, so annotations, mix-ins, naming strategies and modules have all had their say. It goes on
 * only where they copy values as they are; anything else is an {@link IllegalArgumentException}.
 */
final class Follower {
  private static final Pattern PLAIN_BEAN =
      Pattern.compile("(Unrolled)?Bean(Serializer|Deserializer)|SuperSonicBeanDeserializer");

  /** The longer names are those of Afterburner's and Blackbird's faster equivalents. */
  private static final Pattern PLAIN_PROPERTY =
      Pattern.compile(
          "(Bean|\\w+Method|\\w+Field|Boolean|Int|Long|String|Object)PropertyWriter"
              + "|(Creator|Method|Field|Settable\\w+)Property");

  /** Jackson's own handlers that call the application's code, or that hide or refuse a value. */
  private static final Pattern OPAQUE =
      Pattern.compile("Delegating|Converting|JsonValue|Bean|Null|Unknown|Unsupported|Failing");

  private final boolean writing;
  private final Set<Class<?>> enclosing = new HashSet<>();

  private Follower(boolean writing) {
    this.writing = writing;
  }

  static JacksonView follow(Site body, boolean writing) {
    Settings.requireKnown(body);
    return new Follower(writing).view(body.type().getSimpleName(), body, name -> true);
  }

  static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  static boolean isOfTheJdk(Class<?> type) {
    return type.getPackageName().startsWith("java.");
  }

  private JacksonView view(String name, Site site, Predicate<String> wanted) {
    try {
      return view(site, wanted);
    } catch (RuntimeException e) { // Jackson has many ways to refuse a class
      throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
    }
  }

  private JacksonView view(Site site, Predicate<String> wanted) {
    Class<?> type = site.type();
    Object handler = site.handler().value();
    String handlerName = handler.getClass().getSimpleName();
    String handled = "Jackson hands it to " + handler.getClass().getName();
    require(Settings.isStock(handler), handled);
    List<Object> hooks = site.hooks();
    require(hooks.isEmpty(), "Jackson applies " + hooks);
    if (writing
        && !type.isEnum()
        && !Modifier.isFinal(type.getModifiers())
        && (site.content() != null || !isOfTheJdk(type))) {
      Settings.requireKnownModules(site.jackson());
    }
    if (type.isEnum()) {
      require(writing || handlerName.endsWith("EnumDeserializer"), handled);
      return new JacksonView(site, List.of(), Leaves.constants(site, writing), column -> true);
    }
    Site content = site.content();
    if (content == null && !isOfTheJdk(type)) {
      require(PLAIN_BEAN.matcher(handlerName).matches(), handled);
      return bean(site, wanted);
    }
    require(!OPAQUE.matcher(handlerName).find(), handled);
    if (content != null) {
      require(!handlerName.contains("ToString"), handled);
      Class<?> key = site.keyType();
      if (key != null) {
        require(site.names().stream().allMatch(Site.Names::allowsAll), "Jackson omits some keys");
        Leaves.requirePlainKeys(site, key);
      }
      return view(content, wanted);
    }
    if (writing) {
      Leaves.requireWholeTimes(site);
    }
    return new JacksonView(site, List.of(), Map.of(), column -> true);
  }

  private JacksonView bean(Site site, Predicate<String> wanted) {
    Class<?> type = site.type();
    boolean typed = site.isPolymorphic() || site.annotation(JsonTypeInfo.class) != null;
    require(
        Modifier.isFinal(type.getModifiers())
            || !(typed || Modifier.isAbstract(type.getModifiers())),
        "its subclasses have no common columns");
    require(enclosing.add(type), type.getSimpleName() + " holds itself");
    List<Property> shown = new ArrayList<>();
    // Jackson takes a write-only property and never gives it, so its column may well be missing.
    List<String> written =
        (writing ? site : site.mirrored()).properties().stream().map(Site.Property::name).toList();
    for (Site.Property property : site.properties()) {
      if (wanted.test(property.name()) && (writing || isAccepted(site, property))) {
        shown.add(follow(property, !written.contains(property.name()) && mayBeLeftOut(property)));
      }
    }
    enclosing.remove(type);
    if (type.isRecord() && writing) {
      shown.sort(inOrderOfComponents(type));
    }
    return new JacksonView(site, shown, Map.of(), writing ? column -> true : site.skipsUnknown());
  }

  private Property follow(Site.Property property, boolean optional) {
    String name = property.name();
    Site site = property.site();
    Object handler = property.handler().value();
    AnnotatedElement member = property.member();
    if (member == null
        || !Settings.isStock(handler)
        || !PLAIN_PROPERTY.matcher(handler.getClass().getSimpleName()).matches()) {
      throw new IllegalArgumentException(
          name + ": Jackson hands it to " + handler.getClass().getName());
    }
    if (writing) {
      JsonInclude.Value inclusion = site.inclusion();
      require(
          inclusion.getValueInclusion() != JsonInclude.Include.CUSTOM
              && inclusion.getContentInclusion() != JsonInclude.Include.CUSTOM,
          name + ": Jackson filters its values");
      require(
          inclusion.getValueInclusion() != JsonInclude.Include.NON_DEFAULT
              || ((Member) member).getDeclaringClass().isRecord(),
          name + ": Jackson leaves out the value that it starts with");
    } else {
      require(
          site.nullRules().stream().allMatch(rule -> rule == Nulls.DEFAULT || rule == Nulls.SET),
          name + ": Jackson keeps nulls out");
    }
    return new Property(name, member, view(name, site, inner -> true), optional);
  }

  /** Jackson keeps a creator's parameter even if it ignores the property, to pass it a default. */
  private static boolean isAccepted(Site bean, Site.Property property) {
    JsonIgnore ignore = property.site().annotation(JsonIgnore.class);
    JsonProperty declared = property.site().annotation(JsonProperty.class);
    return bean.names().stream().allMatch(rule -> rule.allows(property.name()))
        && !(property.member() instanceof Parameter && ignore != null && ignore.value())
        && !(declared != null && declared.access() == JsonProperty.Access.READ_ONLY);
  }

  /** Not if it is required, nor if a column of another name might be meant for it. */
  private static boolean mayBeLeftOut(Site.Property property) {
    Site site = property.site();
    return !property.handler().call("isRequired").isTrue()
        && site.annotation(JsonAlias.class) == null;
  }

  /** Jackson picks a collection's serializer by its own class, not by the declared one. */
  static void requirePlainContainer(Site site, Class<?> actual) {
    Site body = Site.ofBody(site.jackson().mapper().value(), actual, true);
    Object handler = body.handler().value();
    String name = handler.getClass().getSimpleName();
    require(
        Settings.isStock(handler)
            && name.matches("\\w*(List|Collection|Set|Iterable|Map)Serializer")
            && body.hooks().isEmpty()
            && body.names().stream().allMatch(Site.Names::allowsAll),
        actual.getName() + ": Jackson does not write it as a plain collection");
  }

  /** Jackson writes a value by its own class, which may hide what the declared one shows. */
  static void requireAsMuch(Site subclass, List<Property> declared) {
    String name = subclass.type().getName();
    List<String> columns = declared.stream().map(Property::name).toList();
    List<Property> found = new Follower(true).view(name, subclass, columns::contains).shown;
    for (Property property : declared) {
      require(
          found.stream().anyMatch(other -> outline(other).equals(outline(property))),
          name + ": Jackson does not show " + property.name() + " as it does for the superclass");
    }
  }

  /** All that decides what a column holds. A getter is the same as one that overrides it. */
  private static List<Object> outline(Property property) {
    var inner = (JacksonView) property.inner();
    return List.of(
        property.name(),
        property.member() instanceof Method getter ? getter.getName() : property.member(),
        inner.constants,
        inner.shown.stream().map(Follower::outline).toList());
  }

  private static Comparator<Property> inOrderOfComponents(Class<?> record) {
    List<String> names =
        Stream.of(record.getRecordComponents()).map(RecordComponent::getName).toList();
    return Comparator.comparing(
        property -> names.indexOf(((Member) property.member()).getName()),
        Integer::compareUnsigned); // what is not a component comes last
  }
}
