package io.arrowflux.error.internal;

import java.util.Locale;

/** Escapes what could break a line, or steer a terminal. */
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
                String.format(Locale.ROOT, "\\u%04x", codePoint);
            default -> Character.toString(codePoint);
          };
    };
  }
}
