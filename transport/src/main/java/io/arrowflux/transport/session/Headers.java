package io.arrowflux.transport.session;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A call's headers, the same on every transport: by their names in lower case. */
public final class Headers {
  public static final String AUTHORIZATION = "authorization";

  private static final String BEARER = "Bearer ";
  private static final Pattern NAME = Pattern.compile("[\\w.-]+");
  private static final Pattern VALUE = Pattern.compile("[ -~]*");

  private Headers() {}

  /** The first value of each. */
  public static Map<String, String> of(Iterable<Map.Entry<String, String>> entries) {
    Map<String, String> all = new HashMap<>();
    entries.forEach(
        entry -> all.putIfAbsent(entry.getKey().toLowerCase(Locale.ROOT), entry.getValue()));
    return all;
  }

  /** The value is not quoted in the error, since it may be a secret. */
  static Map<String, String> with(Map<String, String> headers, String name, String value) {
    if (!NAME.matcher(name).matches() || !VALUE.matcher(value).matches()) {
      throw new IllegalArgumentException(
          "a header's name has letters, digits and _.- and its value printable ASCII");
    }
    Map<String, String> all = new HashMap<>(headers);
    all.put(name.toLowerCase(Locale.ROOT), value);
    return all;
  }

  static Optional<String> token(Map<String, String> headers) {
    return Optional.ofNullable(headers.get(AUTHORIZATION))
        .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
        .map(value -> value.substring(BEARER.length()).strip());
  }

  static String bearer(String token) {
    return BEARER + token;
  }
}
