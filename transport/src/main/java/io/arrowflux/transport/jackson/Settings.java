package io.arrowflux.transport.jackson;

import java.util.List;
import java.util.regex.Pattern;

/** The classes and features of Jackson that are known to leave values as they are. No other is. */
final class Settings {
  private static final Pattern STOCK =
      Pattern.compile(
          "(com\\.fasterxml|tools)\\.jackson\\.(databind|datatype\\.(jsr310|jdk8)|module\\.(paramnames|kotlin|afterburner|blackbird))\\..*");

  /** Features that may have either state: they change only the JSON's spelling, or are followed. */
  private static final Pattern EITHER_WAY =
      Pattern.compile(
          "INDENT_OUTPUT|WRAP_EXCEPTIONS|FLUSH_AFTER_WRITE_VALUE|EAGER_\\w+|ORDER_MAP_ENTRIES_BY_KEYS"
              + "|WRITE_(DATE|DURATION|ENUM|BIGDECIMAL|CHAR_ARRAYS|NULL_MAP|EMPTY_JSON)\\w+"
              + "|READ_(DATE|ENUMS|UNKNOWN_ENUM)\\w+|ADJUST_DATES_TO_CONTEXT_TIME_ZONE|ACCEPT_\\w+"
              + "|USE_(BIG_\\w+|LONG_FOR_INTS|JAVA_ARRAY_FOR_JSON_ARRAY)"
              + "|FAIL_ON_(EMPTY_BEANS|SELF_REFERENCES|UNKNOWN_PROPERTIES|NULL_FOR_PRIMITIVES"
              + "|TRAILING_TOKENS|NUMBERS_FOR_ENUMS|INVALID_SUBTYPE"
              + "|READING_DUP_TREE_KEY|UNEXPECTED_VIEW_PROPERTIES)");

  private Settings() {}

  static boolean isStock(Object handler) {
    return STOCK.matcher(handler.getClass().getName()).matches();
  }

  /** Refuses a mapper with a feature that is not known, or that changes every null or text. */
  static void requireKnown(Site body) {
    body.jackson()
        .features(body.writing())
        .forEach(
            (feature, on) ->
                Follower.require(
                    on == Named.of(feature).call("enabledByDefault").isTrue()
                        || EITHER_WAY.matcher(feature.name()).matches(),
                    "Jackson has " + feature + (on ? " on" : " off")));
    if (body.writing()) {
      Follower.require(
          body.writeBody(new Object[1]).replaceAll("\\s", "").equals("[null]"),
          "Jackson replaces nulls");
    } else {
      for (String text : List.of("", " ")) {
        Follower.require(
            text.equals(body.readBody('"' + text + '"', String.class)),
            "Jackson changes blank text");
      }
    }
  }

  /**
   * Refuses a mapper with a module that picks serializers by a value's own class in ways of its
   * own, as Hibernate's does for lazy collections and proxies. A SimpleModule has just a list of
   * classes.
   */
  static void requireKnownModules(Jackson jackson) {
    for (Object source : jackson.serializerSources()) {
      Follower.require(
          isStock(source) || Named.of(source).extendsClass("SimpleModule"),
          "its values may be of classes that Jackson leaves to " + source.getClass().getName());
    }
  }

  /** For a feature of reading. */
  static boolean isOn(Jackson jackson, String name) {
    return jackson.features(false).entrySet().stream()
        .anyMatch(feature -> feature.getKey().name().equals(name) && feature.getValue());
  }
}
