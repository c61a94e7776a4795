package io.arrowflux.cli;

import java.util.HexFormat;

/** Keeps text from the input from moving a terminal's cursor, or hiding or reordering a line. */
final class Escapes {
  private Escapes() {}

  static boolean isNeededFor(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> false;
    };
  }

  /** The text with such characters written as JSON would. */
  static String escape(String text) {
    var escaped = new StringBuilder();
    text.codePoints().forEach(codePoint -> append(codePoint, escaped));
    return escaped.toString();
  }

  private static void append(int codePoint, StringBuilder escaped) {
    if (!isNeededFor(codePoint)) {
      escaped.appendCodePoint(codePoint);
      return;
    }
    for (char unit : Character.toChars(codePoint)) {
      escaped.append("\\u").append(HexFormat.of().toHexDigits(unit));
    }
  }
}
