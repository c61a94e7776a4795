package io.arrowflux.cli;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Keeps the arguments' passwords out of messages, since parsers and drivers quote their input. */
final class Passwords {
  private static final String HIDDEN = "***";

  /** Reaches to the last at sign, for a URL that is refused may have any character unescaped. */
  private static final Pattern BEFORE_HOST = Pattern.compile("(?s)(?<=://|:thin:).+(?=@)");

  /** As JDBC URLs and databases' HTTP interfaces have it. */
  private static final Pattern PARAMETER =
      Pattern.compile("(?i)(password|pwd|token|secret)=(?:\\{[^}]*}|[^&;]+)");

  private Passwords() {}

  static String hideParameters(String url) {
    return PARAMETER.matcher(url).replaceAll("$1=" + HIDDEN);
  }

  static String hide(String message, List<String> arguments) {
    String shown = message;
    for (String argument : arguments) {
      for (MatchResult parameter : PARAMETER.matcher(argument).results().toList()) {
        shown = shown.replace(parameter.group(), hideParameters(parameter.group()));
      }
      for (MatchResult user : BEFORE_HOST.matcher(argument).results().toList()) {
        shown = shown.replace(user.group() + "@", HIDDEN + "@");
      }
    }
    return shown;
  }
}
