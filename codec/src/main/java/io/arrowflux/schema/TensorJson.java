package io.arrowflux.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads and writes a tensor's parameters. They are one JSON object of flat arrays, which is too
 * simple to justify a JSON library.
 */
final class TensorJson {
  private static final String SHAPE = "shape";
  private static final String NAMES = "dim_names";
  private static final String PERMUTATION = "permutation";

  private static final Pattern TOKEN =
      Pattern.compile("\\G\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([-+.\\w]++)|([\\[\\]{}:,]))");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)");
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\p{Cntrl}]");

  private TensorJson() {}

  static String write(Extension.FixedShapeTensor tensor) {
    List<String> names = tensor.dimensionNames().stream().map(TensorJson::quoted).toList();
    return "{"
        + member(SHAPE, tensor.shape())
        + (tensor.permutation().isEmpty() ? "" : "," + member(PERMUTATION, tensor.permutation()))
        + (names.isEmpty() ? "" : "," + member(NAMES, names))
        + "}";
  }

  /** The tensor type that the JSON describes; empty if it describes none. */
  static Optional<Extension> read(DataType element, String json) {
    Map<String, List<String>> arrays = arraysOf(json);
    if (!arrays.containsKey(SHAPE)) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new Extension.FixedShapeTensor(
              element,
              integers(arrays.get(SHAPE)),
              arrays.getOrDefault(NAMES, List.of()),
              integers(arrays.getOrDefault(PERMUTATION, List.of()))));
    } catch (IllegalArgumentException impossible) {
      return Optional.empty();
    }
  }

  /** The outer object's arrays, by name. Empty if the object is never closed. */
  private static Map<String, List<String>> arraysOf(String json) {
    Map<String, List<String>> arrays = new HashMap<>();
    List<String> values = new ArrayList<>();
    String name = "";
    int depth = 0;
    for (Matcher token = TOKEN.matcher(json); token.find(); ) {
      String mark = token.group(3);
      if (mark == null) {
        String value = token.group(1) == null ? token.group(2) : unescaped(token.group(1));
        if (depth == 1) {
          name = value;
        } else {
          values.add(value);
        }
      } else if ("[{".contains(mark) && ++depth == 2) {
        values = new ArrayList<>();
        arrays.put(name, values);
      } else if ("]}".contains(mark) && --depth == 0) {
        return arrays;
      }
    }
    return Map.of();
  }

  private static List<Integer> integers(List<String> texts) {
    return texts.stream().map(Integer::valueOf).toList();
  }

  private static String member(String name, List<?> values) {
    return values.stream()
        .map(Object::toString)
        .collect(Collectors.joining(",", quoted(name) + ":[", "]"));
  }

  private static String quoted(String text) {
    return '"'
        + NEEDS_ESCAPE
            .matcher(text)
            .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)))
        + '"';
  }

  private static String unescaped(String text) {
    return ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(meaning(found)));
  }

  private static String meaning(MatchResult escape) {
    String code = escape.group(1);
    if (code.length() > 1 && code.startsWith("u")) {
      return Character.toString(Integer.parseInt(code.substring(1), 16));
    }
    return "bfnrt".contains(code) ? escape.group().translateEscapes() : code;
  }
}
