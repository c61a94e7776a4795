package io.arrowflux.text;

import io.arrowflux.error.ArrowException;
import io.arrowflux.layout.LayoutBuilder;
import io.arrowflux.value.Misfit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.core.JsonParser;

/** Reads an object's members into a builder for each key. An absent member becomes a null. */
final class JsonMembers {
  private final String[] names;
  private final LayoutBuilder[] targets;
  private final JsonValue.Reader[] readers;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Predicate<String> skips;

  /** For each member, the number of the last object that had it. */
  private final long[] lastSeen;

  private long objects;

  JsonMembers(List<JsonValue> members, List<LayoutBuilder> targets, Predicate<String> skips) {
    this.targets = targets.toArray(LayoutBuilder[]::new);
    this.skips = skips;
    names =
        JsonPrinter.distinctNames(members.stream().map(JsonValue::field).toList())
            .toArray(String[]::new);
    readers =
        IntStream.range(0, names.length)
            .mapToObj(i -> members.get(i).readerInto(targets.get(i)))
            .toArray(JsonValue.Reader[]::new);
    IntStream.range(0, names.length).forEach(i -> positions.put(names[i], i));
    lastSeen = new long[names.length];
  }

  /** The parser stands at the object's start. */
  void read(JsonParser json) {
    objects++;
    int found = 0;
    int next = 0;
    for (String name = json.nextName(); name != null; name = json.nextName()) {
      // Keys mostly come in the same order, so try the next one before the map.
      int position =
          next < names.length && names[next].equals(name) ? next : positions.getOrDefault(name, -1);
      if (position < 0 && skips.test(name)) {
        json.nextToken();
        json.skipChildren();
        continue;
      } else if (position < 0 || lastSeen[position] == objects) {
        throw JsonTokens.fault(
                json,
                ArrowException.Kind.MISMATCH,
                position < 0
                    ? "there is a key that the schema lacks. Give it a type with withType or withSchema, raise withSampleBytes, or leave it out with withColumns"
                    : "an object has this key twice")
            .inField(name);
      }
      json.nextToken();
      try {
        readers[position].read(json);
      } catch (LineFault fault) {
        throw fault.inField(name);
      }
      lastSeen[position] = objects;
      next = position + 1;
      found++;
    }
    for (int i = 0; found < names.length && i < names.length; i++) {
      if (lastSeen[i] != objects) {
        appendNull(i, json);
      }
    }
  }

  private void appendNull(int position, JsonParser json) {
    try {
      JsonValue.appendNull(targets[position]);
    } catch (Misfit required) {
      throw JsonTokens.fault(
              json, ArrowException.Kind.MISMATCH, "a key is missing, and its field is not nullable")
          .inField(names[position]);
    }
  }
}
