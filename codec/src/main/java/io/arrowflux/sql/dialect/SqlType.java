package io.arrowflux.sql.dialect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A type as a database declares it.
 *
 * @param name in lower case and without digits. Nested types are "array", "struct" and "map"
 * @param precision a number's digits or a text's length; not positive if none is declared
 * @param scale the digits after the point, of a number or of seconds; {@link #NONE} if none is
 *     declared
 * @param parts an array's "item", a map's "key" and "value", or a struct's members
 * @param members the labels of an enum or set
 */
public record SqlType(
    String name, int precision, int scale, Map<String, SqlType> parts, List<String> members) {
  public static final int NONE = Integer.MIN_VALUE;

  private static final Pattern ARRAY =
      Pattern.compile("(?is)(.+?)(?: ARRAY(?:\\[\\d+])?|\\[\\d*])");
  private static final Pattern COMPOSITE = Pattern.compile("(?is)(STRUCT|ROW|MAP)\\((.*)\\)");
  private static final Pattern MEMBER =
      Pattern.compile("(?s)(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)) (.+)");
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
  private static final Pattern DIGITS = Pattern.compile("\\((\\d{1,9})(?:, ?(-?\\d{1,9}))?\\)");
  private static final Pattern LAST_NUMBER =
      Pattern.compile("(?i)(?:^interval|second)\\((?:\\d+, ?)?(\\d)\\)$");

  public static SqlType of(String name, int precision, int scale) {
    return new SqlType(name.toLowerCase(Locale.ROOT), precision, scale, Map.of(), List.of());
  }

  static SqlType arrayOf(SqlType item) {
    return new SqlType("array", 0, NONE, Map.of("item", item), List.of());
  }

  /** Reads a declaration such as {@code numeric(10,2)[]} or {@code STRUCT(a INTEGER)}. */
  static SqlType parse(String text) {
    Matcher array = ARRAY.matcher(text);
    if (array.matches()) {
      return arrayOf(parse(array.group(1)));
    }
    Matcher composite = COMPOSITE.matcher(text);
    if (composite.matches()) {
      return composite(
          composite.group(1).equalsIgnoreCase("MAP"), splitAtCommas(composite.group(2)));
    }
    String bare = text.replaceAll("(?s)\\([\\d, -]*\\)|\\('.*'\\)|\"", "").toLowerCase(Locale.ROOT);
    Matcher digits = (bare.startsWith("interval") ? LAST_NUMBER : DIGITS).matcher(text);
    if (bare.matches("enum|set")) {
      return new SqlType(
          bare,
          0,
          NONE,
          Map.of(),
          LABEL
              .matcher(text)
              .results()
              .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
              .toList());
    } else if (!digits.find()) {
      return of(bare, 0, NONE);
    }
    int first = Integer.parseInt(digits.group(1));
    return bare.matches("(time|datetime|interval).*")
        ? of(bare, 0, first)
        : of(bare, first, digits.group(2) == null ? NONE : Integer.parseInt(digits.group(2)));
  }

  /**
   * Parses a column's type name. If the name has no precision or scale, those that the driver
   * reports separately are used.
   */
  static SqlType parse(Declaration column) {
    SqlType type = parse(column.typeName());
    return type.parts.isEmpty() && type.precision == 0 && type.scale == NONE
        ? of(type.name, column.precision(), column.scale())
        : type;
  }

  public boolean is(String namePattern) {
    return name.matches(namePattern);
  }

  /** Whether it or any part of it has such a name. */
  boolean has(String namePattern) {
    return is(namePattern) || parts.values().stream().anyMatch(part -> part.has(namePattern));
  }

  private static SqlType composite(boolean map, List<String> members) {
    Map<String, SqlType> parts = new LinkedHashMap<>();
    for (String member : members) {
      Matcher named = MEMBER.matcher(member);
      if (map) {
        parts.put(parts.isEmpty() ? "key" : "value", parse(member));
      } else if (named.matches()) {
        parts.put(
            named.group(1) == null ? named.group(2) : named.group(1).replace("\"\"", "\""),
            parse(named.group(3)));
      } else {
        return of("unnamed struct", 0, NONE);
      }
    }
    return new SqlType(map ? "map" : "struct", 0, NONE, parts, List.of());
  }

  /** Splits at the commas that are outside quotes and parentheses. */
  private static List<String> splitAtCommas(String list) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int at = 0; at < list.length(); at++) {
      char c = list.charAt(at);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        parts.add(list.substring(start, at).strip());
        start = at + 1;
      }
    }
    parts.add(list.substring(start).strip());
    return parts;
  }

  @Override
  public String toString() {
    String digits =
        Stream.of(precision > 0 ? precision : NONE, scale)
            .filter(number -> number != NONE)
            .map(String::valueOf)
            .collect(Collectors.joining(","));
    return name
        + (parts.isEmpty()
            ? digits.isEmpty() ? "" : "(" + digits + ")"
            : parts.values().toString());
  }
}
