package io.arrowflux.rows.mapping;

import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.error.ArrowException;
import io.arrowflux.rows.reflect.Beans;
import io.arrowflux.rows.reflect.JavaProperty;
import io.arrowflux.rows.reflect.JavaType;
import io.arrowflux.rows.reflect.KotlinClass;
import io.arrowflux.rows.reflect.Members;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Metadata;
import java.lang.reflect.AnnotatedElement;
import java.time.DateTimeException;
import java.time.MonthDay;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Derives the mapping of each Java type, or says why there is none. */
final class Mappings {
  private static final int MOST_DIGITS_IN_128_BITS = 38;

  /**
   * Limits nesting. Views and type arguments can make a recursive class look new at each level, so
   * the check for cycles is not enough.
   */
  private static final int MOST_LEVELS = 64;

  private record Level(JavaType type, View view) {}

  /** What applies to all the types within one property. A record's collections are frozen. */
  private record Place(Overrides overrides, View view, boolean frozen, boolean shaped) {
    Place withinTensor() {
      return new Place(overrides, view, frozen, false);
    }
  }

  private final Overrides.Finder annotations;
  private final boolean writing;

  /** The classes that are being derived, to notice one that holds itself. */
  private final Set<Level> enclosing = new HashSet<>();

  /** The names that lead to the property at hand. A failure leaves them in place. */
  private final Deque<String> path = new ArrayDeque<>();

  private Mappings(Overrides.Finder annotations, boolean writing) {
    this.annotations = annotations;
    this.writing = writing;
  }

  /** Derives the shape of a class for one direction, and makes something of it. */
  static <T> T derive(
      Class<?> type,
      View view,
      Overrides.Finder annotations,
      boolean writing,
      Function<RecordShape, T> use) {
    var mappings = new Mappings(annotations, writing);
    mappings.path.add(type.getSimpleName());
    try {
      if (!hasProperties(type)) {
        throw new IllegalArgumentException("it is not a record, a bean or a Kotlin class");
      }
      return use.apply(mappings.shape(JavaType.of(type), view));
    } catch (IllegalArgumentException | DateTimeException | ArrowException e) {
      throw new IllegalArgumentException(
          "cannot map " + String.join(".", mappings.path) + ": " + e.getMessage(), e);
    }
  }

  /** The mapping of a class of single values, such as Long or Instant. */
  static Mapping of(Class<?> type) {
    return value(JavaType.of(type), Overrides.NONE);
  }

  private static boolean hasProperties(Class<?> type) {
    return type.isRecord()
        || !(Beans.isOfTheJdk(type)
            || type.isArray()
            || type.getName().matches("kotlin\\.(?!Pair$|Triple$).*")
            || Stream.of(Enum.class, Iterable.class, Map.class, Number.class, CharSequence.class)
                .anyMatch(other -> other.isAssignableFrom(type)));
  }

  private RecordShape shape(JavaType type, View view) {
    var level = new Level(type, view);
    if (!enclosing.add(level) || enclosing.size() > MOST_LEVELS) {
      throw new IllegalArgumentException(
          type.raw().getSimpleName() + " holds itself, and an Arrow schema cannot");
    }
    List<JavaProperty> declared = JavaProperty.of(type.raw());
    Map<String, Slot> slots = new LinkedHashMap<>();
    List<View.Property> properties = view.properties(type.raw());
    for (View.Property property : properties) {
      path.addLast(property.name());
      Overrides overrides = overrides(property.member(), declared);
      String name = overrides.name().isEmpty() ? property.name() : overrides.name();
      var place =
          new Place(
              overrides, property.inner(), type.raw().isRecord(), overrides.shape().length > 0);
      Slot slot = slot(name, typeOf(property.member(), type), place);
      if (slots.put(name, slot) != null) {
        throw new IllegalArgumentException("another component is named \"" + name + "\" too");
      }
      path.removeLast();
    }
    if (slots.isEmpty()) {
      throw new IllegalArgumentException(
          type.raw().getSimpleName()
              + " needs at least one component, "
              + (writing ? "getter or public field" : "setter or field"));
    }
    enclosing.remove(level);
    return new RecordShape(type.raw(), List.copyOf(slots.values()), properties, view);
  }

  private static JavaType typeOf(AnnotatedElement member, JavaType owner) {
    return KotlinClass.refine(owner.resolve(Members.typeOf(member)), member);
  }

  /** The annotation may be on any of a property's members. */
  private Overrides overrides(AnnotatedElement member, List<JavaProperty> declared) {
    return Stream.concat(
            Stream.of(member),
            declared.stream()
                .filter(property -> property.members().anyMatch(member::equals))
                .flatMap(JavaProperty::members))
        .map(annotations::on)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(Overrides.NONE);
  }

  private Slot slot(String name, JavaType type, Place place) {
    return Slot.of(name, type, mapping(type, place));
  }

  private Mapping mapping(JavaType type, Place place) {
    Class<?> raw = type.raw();
    List<JavaType> arguments = type.arguments();
    var collection = CollectionMapping.maker(raw, place.frozen);
    var map = MapMapping.maker(raw, place.frozen);
    if (type.valueClass() != null || KotlinClass.isValueClass(raw)) {
      return valueClass(type, place);
    } else if (place.shaped && (raw.isArray() || collection != null)) {
      return TensorMapping.of(mapping(type, place.withinTensor()), place.overrides.shape());
    } else if (raw == byte[].class) {
      return new BytesMapping();
    } else if (raw.isArray()) {
      return new ArrayMapping(raw, slot("item", arguments.get(0), place));
    } else if (raw.isEnum()) {
      return new EnumMapping(raw, place.view);
    } else if (hasProperties(raw)) {
      RecordShape shape = shape(type, place.view);
      return writing ? StructMapping.writing(shape, place.view) : StructMapping.reading(shape);
    } else if (place.shaped && raw != Optional.class) {
      throw new IllegalArgumentException("a shape needs an array or a list, not " + type.name());
    } else if (arguments.isEmpty()) {
      return value(type, place.overrides);
    } else if (collection != null) {
      return watched(
          new CollectionMapping(slot("item", arguments.get(0), place), collection), place);
    } else if (map != null) {
      Slot key = slot("key", arguments.get(0).required(), place);
      return watched(new MapMapping(key, slot("value", arguments.get(1), place), map), place);
    } else if (raw == Optional.class) {
      return new OptionalMapping(raw, mapping(arguments.get(0), place));
    }
    throw unsupported(type);
  }

  private Mapping watched(Mapping container, Place place) {
    return writing && !(place.view instanceof Conventions)
        ? new WatchedContainer(container, place.view)
        : container;
  }

  private Mapping valueClass(JavaType type, Place place) {
    Class<?> wrapper = Objects.requireNonNullElse(type.valueClass(), type.raw());
    if (!hasProperties(wrapper)) { // such as UInt and Duration, whose raw values would mislead
      throw unsupported(JavaType.of(wrapper));
    }
    JavaType content = typeOf(ValueClassMapping.contentOf(wrapper), JavaType.of(wrapper));
    return ValueClassMapping.of(wrapper, type.valueClass() == null, mapping(content, place));
  }

  private static Mapping value(JavaType declared, Overrides overrides) {
    Class<?> type = declared.raw();
    Class<?> boxed = methodType(type).wrap().returnType();
    Extension suitable =
        boxed == Boolean.class ? Extension.BOOL8 : boxed == String.class ? Extension.JSON : null;
    boolean extended = !overrides.extension().isEmpty();
    if (extended && (suitable == null || !suitable.extensionName().equals(overrides.extension()))) {
      throw new IllegalArgumentException(
          "%s cannot be written as %s; a String can as arrow.json, and a boolean as arrow.bool8"
              .formatted(declared.name(), overrides.extension()));
    }
    return switch (boxed.getName()) {
      case "java.lang.Boolean" -> new BooleanMapping(extended);
      case "java.lang.Byte" -> new IntegerMapping(type, DataType.INT8, value -> (byte) value);
      case "java.lang.Short" -> new IntegerMapping(type, DataType.INT16, value -> (short) value);
      case "java.lang.Integer" -> new IntegerMapping(type, DataType.INT32, value -> (int) value);
      case "java.lang.Long" -> new IntegerMapping(type, DataType.INT64, value -> value);
      case "java.lang.Float" -> new FloatMapping(type, true);
      case "java.lang.Double" -> new FloatMapping(type, false);
      case "java.lang.Character" -> new TextMapping(type, TextMapping::onlyCharacter);
      case "java.lang.String" ->
          new StringMapping(extended ? Extension.JSON.field("").metadata() : Metadata.EMPTY);
      case "java.math.BigDecimal" ->
          new DecimalMapping(decimal(overrides, overrides.scale()), false);
      case "java.math.BigInteger" -> new DecimalMapping(decimal(overrides, 0), true);
      case "java.util.UUID" -> new UuidMapping();
      case "java.time.Instant" -> InstantMapping.of(type, overrides, ZonedDateTime::toInstant);
      case "java.time.OffsetDateTime" ->
          InstantMapping.of(type, overrides, ZonedDateTime::toOffsetDateTime);
      case "java.time.ZonedDateTime" -> InstantMapping.of(type, overrides, zoned -> zoned);
      case "java.time.LocalDateTime" -> TemporalMapping.dateTime(overrides.unit());
      case "java.time.LocalDate" -> TemporalMapping.date();
      case "java.time.LocalTime" -> TemporalMapping.time(overrides.unit());
      case "java.time.Duration" -> TemporalMapping.duration(overrides.unit());
      case "java.time.Period" -> TemporalMapping.period();
      case "java.time.OffsetTime" -> new TextMapping(type, OffsetTime::parse);
      case "java.time.Year" -> new TextMapping(type, text -> Year.of(Integer.parseInt(text)));
      case "java.time.YearMonth" -> new TextMapping(type, YearMonth::parse);
      case "java.time.MonthDay" -> new TextMapping(type, MonthDay::parse);
      case "java.time.ZoneId" -> new TextMapping(type, ZoneId::of);
      case "java.time.ZoneOffset" -> new TextMapping(type, ZoneOffset::of);
      case "java.util.OptionalInt" -> optional(type, int.class);
      case "java.util.OptionalLong" -> optional(type, long.class);
      case "java.util.OptionalDouble" -> optional(type, double.class);
      default -> throw unsupported(declared);
    };
  }

  private static Mapping optional(Class<?> type, Class<?> content) {
    return new OptionalMapping(type, of(content));
  }

  private static DataType decimal(Overrides overrides, int scale) {
    int digits = overrides.precision();
    return new DataType.Decimal(digits, scale, digits > MOST_DIGITS_IN_128_BITS ? 256 : 128);
  }

  private static IllegalArgumentException unsupported(JavaType type) {
    return new IllegalArgumentException(
        type.name()
            + " has no Arrow type; use a primitive or its box, String, byte[], an enum, BigDecimal,"
            + " BigInteger, UUID, a java.time value, a record or bean, or an Optional<E>,"
            + " List<E>, Set<E>, Map<K, V> or array of these");
  }
}
