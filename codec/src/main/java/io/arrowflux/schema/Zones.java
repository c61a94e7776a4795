package io.arrowflux.schema;

import io.arrowflux.error.ArrowException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Translates the names of time zones. Arrow uses the tz database's names, or +HH:MM. Java accepts
 * more names than those, and lacks a few of them.
 */
final class Zones {
  /** Names of the tz database that Java lacks, or takes for an offset. */
  private static final Set<String> IN_THE_DATABASE =
      Set.of("EST", "MST", "HST", "ROC", "GMT+0", "GMT-0");

  private static final Pattern ONLY_IN_JAVA = Pattern.compile("Z|UT|(UTC?|GMT)?[+-].*|SystemV/.*");
  private static final Pattern OFFSET = Pattern.compile("[+-]\\d\\d:\\d\\d");
  private static final Map<String, String> ALIASES = new HashMap<>(ZoneId.SHORT_IDS);

  static {
    ALIASES.put("ROC", "Asia/Taipei");
    ALIASES.put("utc", "UTC");
  }

  private Zones() {}

  static ZoneId parse(String name) {
    return ZoneId.of(name, ALIASES);
  }

  /** A name that Java does not know stays as it is, since a newer database may have it. */
  static String normalized(String name) {
    if (IN_THE_DATABASE.contains(name) || OFFSET.matcher(name).matches()) {
      return name;
    } else if (!ONLY_IN_JAVA.matcher(name).matches()) {
      return ALIASES.getOrDefault(name, name);
    }
    ZoneId zone;
    try {
      zone = parse(name).normalized();
    } catch (DateTimeException unknown) {
      return name;
    }
    if (zone.equals(ZoneOffset.UTC)) {
      return "UTC";
    } else if (OFFSET.matcher(zone.getId()).matches()) {
      return zone.getId();
    }
    throw ArrowException.Kind.UNSUPPORTED.because(
        "Arrow cannot name the zone %s; use a name of the tz database, or whole minutes", name);
  }
}
