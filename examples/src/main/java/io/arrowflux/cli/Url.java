package io.arrowflux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * A server's URL. Its {@code user:password@} is taken out before anything else sees it, so that it
 * reaches neither a message nor the resolver.
 */
record Url(URI address, @Nullable Login login) {
  private static final Pattern PARTS =
      Pattern.compile(
          "(?<scheme>\\w{2,}(?:\\+\\w+)?)://(?:(?<user>[^/?#]*)@)?(?<rest>.*)", Pattern.DOTALL);

  static boolean resembles(String text) {
    return PARTS.matcher(text).matches();
  }

  static Url parse(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      throw new TypeConversionException("expected a URL but was '" + text + "'");
    }
    String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
    String user = parts.group("user");
    URI address;
    try {
      address = new URI(scheme + "://" + parts.group("rest"));
    } catch (URISyntaxException e) {
      throw new TypeConversionException(e.getReason() + " of '" + text + "'");
    }
    boolean lacksPort = address.getPort() < 0 && scheme.matches("tcp|grpc.*");
    if (address.getHost() == null || lacksPort || address.getPort() > Numbers.LAST_PORT) {
      throw new TypeConversionException(
          "expected " + scheme + "://HOST:PORT but was '" + text + "'");
    }
    return new Url(address, user == null ? null : Login.parse(user));
  }

  String scheme() {
    return address.getScheme();
  }

  String origin() {
    return scheme() + "://" + address.getRawAuthority().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return Passwords.hideParameters(address.toString());
  }

  /** Unlike a form, a URL means a plus by a plus. A percent sign that escapes nothing stays. */
  static String unescape(String part) {
    String escaped = part.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
    return URLDecoder.decode(escaped, UTF_8);
  }
}
