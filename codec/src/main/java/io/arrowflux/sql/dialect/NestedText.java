package io.arrowflux.sql.dialect;

import io.arrowflux.schema.DataType;
import io.arrowflux.value.Misfit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart the text of a nested value: PostgreSQL's <code>{1,"a b",NULL}</code>, and DuckDB's
 * {@code [1, 'a, b', NULL]}, <code>{'member': 1}</code> and <code>{key=1}</code>.
 */
final class NestedText {
  private final String text;
  private final boolean postgresql;
  private int at;

  private NestedText(String text, boolean postgresql) {
    this.text = text;
    this.postgresql = postgresql;
  }

  /**
   * Parses into nested lists of text and bytes. A struct becomes its members in order, and a map
   * its keys and values alternating.
   */
  static List<@Nullable Object> parse(String text, DataType type) {
    // An array whose first index is not 1 starts with its bounds, as in [0:1]={7,8}.
    String value =
        text.startsWith("[") && text.endsWith("}") ? text.substring(text.indexOf('{')) : text;
    return new NestedText(value, isList(type) && value.startsWith("{")).parts(type);
  }

  private static boolean isList(DataType type) {
    return !(type instanceof DataType.Struct || type instanceof DataType.MapOf);
  }

  private List<@Nullable Object> parts(DataType type) {
    boolean braces = postgresql || !isList(type);
    String end = braces ? "}" : "]";
    expect(braces ? "{" : "[");
    List<@Nullable Object> parts = new ArrayList<>();
    while (!skip(end)) {
      if (!parts.isEmpty()) {
        expect(postgresql ? "," : ", ");
      }
      if (type instanceof DataType.MapOf map) {
        parts.add(value(map.key().type(), "="));
        expect("=");
        parts.add(value(map.value().type(), ",}"));
      } else if (type instanceof DataType.Struct struct) {
        scalar(":");
        expect(": ");
        parts.add(value(struct.children().get(parts.size()).type(), ",}"));
      } else {
        parts.add(value(type.children().get(0).type(), braces ? ",}" : ",]"));
      }
    }
    return parts;
  }

  private @Nullable Object value(DataType type, String stops) {
    if (!type.children().isEmpty()) {
      return skip("NULL") ? null : parts(type);
    } else if (postgresql && peek() == '{') {
      throw new Misfit("the array has more dimensions");
    }
    String scalar = scalar(stops);
    return scalar != null && type instanceof DataType.Binary
        ? SqlText.bytes(scalar, postgresql)
        : scalar;
  }

  private @Nullable String scalar(String stops) {
    char quote = postgresql ? '"' : '\'';
    if (peek() != quote) {
      int start = at;
      while (stops.indexOf(peek()) < 0) {
        at++;
      }
      String bare = text.substring(start, at);
      return bare.equals("NULL") ? null : bare;
    }
    var quoted = new StringBuilder();
    for (at++; peek() != quote; at++) {
      at += peek() == '\\' ? 1 : 0;
      quoted.append(peek());
    }
    at++;
    return quoted.toString();
  }

  private char peek() {
    if (at >= text.length()) {
      throw new IllegalArgumentException("the value's text ends early");
    }
    return text.charAt(at);
  }

  private boolean skip(String token) {
    boolean found = text.startsWith(token, at);
    at += found ? token.length() : 0;
    return found;
  }

  private void expect(String token) {
    if (!skip(token)) {
      throw new IllegalArgumentException("expected " + token + " at character " + at);
    }
  }
}
