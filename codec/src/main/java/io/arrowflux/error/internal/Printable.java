package io.arrowflux.error.internal;

import java.util.HexFormat;
import java.util.stream.Collectors;

/** Escapes what could break a line, or steer a terminal, as JSON would. */
public final class Printable {
  private Printable() {}

  public static String of(String text) {
    var escaped = new StringBuilder();
    text.codePoints().forEach(c -> escaped.append(escaped(c)));
    return escaped.toString();
  }

  private static String escaped(int codePoint) {
    return switch (codePoint) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default ->
          switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                Character.FORMAT,
                Character.SURROGATE,
                Character.LINE_SEPARATOR,
                Character.PARAGRAPH_SEPARATOR ->
                Character.toString(codePoint)
                    .chars()
                    .mapToObj(unit -> "\\u" + HexFormat.of().toHexDigits((char) unit))
                    .collect(Collectors.joining());
            default -> Character.toString(codePoint);
          };
    };
  }
}
