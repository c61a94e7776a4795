package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Numeral;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The kinds of values that the sample has at one path within its rows. */
final class JsonShape {
  static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  final Map<String, JsonShape> members = new LinkedHashMap<>();
  private final Settings settings;

  /** Counts the distinct paths in all rows together. */
  private final AtomicInteger places;

  private final List<String> strings = new ArrayList<>();
  private final List<Numeral> numbers = new ArrayList<>();
  private @Nullable JsonShape elements;
  private Inference.@Nullable Seen seen;
  private boolean hasObjects;
  private boolean hasBooleans;

  JsonShape(Settings settings, AtomicInteger places) {
    this.settings = settings;
    this.places = places;
  }

  /** Notes the members of the object at which the parser stands. */
  void addObject(JsonParser json, Predicate<String> skips) {
    hasObjects = true;
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      json.nextToken();
      JsonShape member = members.computeIfAbsent(name, any -> newPlace());
      if (skips.test(name)) {
        json.skipChildren();
      } else {
        member.add(json);
      }
    }
  }

  /** The strings seen at this path and at the paths below it. */
  Stream<Inference.Seen> allSeen() {
    return Stream.concat(
        Stream.of(seen()),
        Stream.concat(members.values().stream(), Stream.ofNullable(elements))
            .flatMap(JsonShape::allSeen));
  }

  /**
   * How to read the values at this path. If they are of several kinds, the column is text, and
   * values other than strings become their JSON.
   */
  JsonValue valueOf(String name, Inference inference) {
    try {
      boolean hasStrings =
          numbers.isEmpty() ? !strings.isEmpty() : !NOT_FINITE.containsAll(strings);
      if (Stream.of(hasObjects, elements != null, hasBooleans, !numbers.isEmpty(), hasStrings)
              .filter(is -> is)
              .count()
          > 1) {
        return scalar(name, DataType.UTF8, true);
      } else if (hasObjects) {
        List<JsonValue> children =
            members.entrySet().stream()
                .map(each -> each.getValue().valueOf(each.getKey(), inference))
                .toList();
        return new JsonValue(
            Field.nullable(
                name, new DataType.Struct(children.stream().map(JsonValue::field).toList())),
            null,
            children,
            true,
            false);
      } else if (elements != null) {
        JsonValue element = elements.valueOf("item", inference);
        return new JsonValue(
            Field.nullable(name, new DataType.ListOf(element.field(), false)),
            null,
            List.of(element),
            true,
            false);
      } else if (!numbers.isEmpty()) {
        return scalar(
            name,
            Inference.numberType(
                Stream.concat(numbers.stream(), strings.stream().map(JsonShape::numeral)).toList()),
            true);
      } else if (hasBooleans) {
        return scalar(name, DataType.BOOL, false);
      }
      Cell cell = inference.cellForStrings(seen());
      return new JsonValue(Field.nullable(name, cell.type()), cell, List.of(), true, false);
    } catch (ArrowException e) {
      throw e.inField(name);
    }
  }

  private JsonValue scalar(String name, DataType type, boolean takesAnything) {
    return new JsonValue(
        Field.nullable(name, type),
        new Cell(type, '.', false, null, true, settings.rounding),
        List.of(),
        true,
        takesAnything);
  }

  private void add(JsonParser json) {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_OBJECT) {
      addObject(json, any -> false);
    } else if (token == JsonToken.START_ARRAY) {
      JsonShape inner = elements == null ? newPlace() : elements;
      elements = inner;
      while (!json.nextToken().isStructEnd()) {
        inner.add(json);
      }
    } else if (token.isNumeric()) {
      numbers.add(numeral(json.getString()));
    } else if (token == JsonToken.VALUE_STRING) {
      strings.add(json.getString());
    }
    hasBooleans |= token.isBoolean();
  }

  private Inference.Seen seen() {
    if (seen == null) {
      seen = new Inference.Seen(strings);
    }
    return seen;
  }

  private JsonShape newPlace() {
    settings.requireFewColumns(places.incrementAndGet());
    return new JsonShape(settings, places);
  }

  private static Numeral numeral(String text) {
    return Objects.requireNonNullElseGet(
        Numeral.of(text, '.'), () -> new Numeral(text, false, true, false));
  }
}
