package io.arrowflux.rows;

import static java.lang.invoke.MethodType.methodType;

import io.arrowflux.schema.DataType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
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
import java.util.Set;

/** Derives the mapping of each Java type, or says why there is none. */
final class Mappings {
  private static final int MOST_DIGITS_IN_128_BITS = 38;

  private record Plain(@ArrowField int component) {}

  private static final ArrowField NO_OVERRIDES =
      Plain.class.getRecordComponents()[0].getAnnotation(ArrowField.class);

  /** The records that are being derived, to notice one that holds itself. */
  private final Set<Class<?>> enclosing = new HashSet<>();

  /** The names that lead to the component at hand. A failure leaves them in place. */
  private final Deque<String> path = new ArrayDeque<>();

  private Mappings() {}

  static RecordShape shapeOf(Class<?> type) {
    var mappings = new Mappings();
    mappings.path.add(type.getSimpleName());
    try {
      return mappings.shape(type);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(
          "cannot map " + String.join(".", mappings.path) + ": " + e.getMessage(), e);
    }
  }

  private RecordShape shape(Class<?> type) {
    if (!type.isRecord() || type.getRecordComponents().length == 0) {
      throw new IllegalArgumentException("it is not a record class with at least one component");
    }
    if (!enclosing.add(type)) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " holds itself, and an Arrow schema cannot");
    }
    Map<String, Slot> slots = new LinkedHashMap<>();
    for (RecordComponent component : type.getRecordComponents()) {
      path.addLast(component.getName());
      ArrowField overrides =
          Objects.requireNonNullElse(component.getAnnotation(ArrowField.class), NO_OVERRIDES);
      String name = overrides.name().isEmpty() ? component.getName() : overrides.name();
      if (slots.put(name, slot(name, component.getGenericType(), overrides)) != null) {
        throw new IllegalArgumentException("another component is named \"" + name + "\" too");
      }
      path.removeLast();
    }
    enclosing.remove(type);
    return RecordShape.of(type, List.copyOf(slots.values()));
  }

  private Slot slot(String name, Type type, ArrowField overrides) {
    if (type instanceof WildcardType wildcard) {
      return slot(name, wildcard.getUpperBounds()[0], overrides);
    } else if (type instanceof Class<?> plain) {
      return Slot.of(name, plain, mapping(plain, overrides));
    } else if (type instanceof ParameterizedType generic) {
      var raw = (Class<?>) generic.getRawType();
      Type[] arguments = generic.getActualTypeArguments();
      if (raw == List.class || raw == Set.class) {
        Slot element = slot("item", arguments[0], overrides);
        return Slot.of(name, raw, new CollectionMapping(element, raw == Set.class));
      } else if (raw == Map.class) {
        Slot key = slot("key", arguments[0], overrides).required();
        return Slot.of(name, raw, new MapMapping(key, slot("value", arguments[1], overrides)));
      }
    }
    throw unsupported(type);
  }

  private Mapping mapping(Class<?> type, ArrowField overrides) {
    if (type.isRecord()) {
      return new StructMapping(shape(type));
    } else if (type.isEnum()) {
      return new EnumMapping(type);
    } else if (type == byte[].class) {
      return new BytesMapping();
    } else if (type.isArray()) {
      return new ArrayMapping(type, slot("item", type.getComponentType(), overrides));
    }
    Class<?> boxed = methodType(type).wrap().returnType();
    return switch (boxed.getName()) {
      case "java.lang.Boolean" -> new BooleanMapping();
      case "java.lang.Byte" -> new IntegerMapping(type, DataType.INT8, value -> (byte) value);
      case "java.lang.Short" -> new IntegerMapping(type, DataType.INT16, value -> (short) value);
      case "java.lang.Integer" -> new IntegerMapping(type, DataType.INT32, value -> (int) value);
      case "java.lang.Long" -> new IntegerMapping(type, DataType.INT64, value -> value);
      case "java.lang.Float" -> new FloatMapping(type, true);
      case "java.lang.Double" -> new FloatMapping(type, false);
      case "java.lang.Character" -> new TextMapping(type, TextMapping::onlyCharacter);
      case "java.lang.String" -> new TextMapping(type, text -> text);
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
      default -> throw unsupported(type);
    };
  }

  private static DataType decimal(ArrowField overrides, int scale) {
    int digits = overrides.precision();
    return new DataType.Decimal(digits, scale, digits > MOST_DIGITS_IN_128_BITS ? 256 : 128);
  }

  private static IllegalArgumentException unsupported(Type type) {
    return new IllegalArgumentException(
        type.getTypeName()
            + " has no Arrow type; use a primitive or its box, String, byte[], an enum, BigDecimal,"
            + " BigInteger, UUID, a java.time value, a record without type parameters, or a"
            + " List<E>, Set<E>, Map<K, V> or array of these");
  }
}
