package io.arrowflux.transport.flight;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where a server is, in one form for all the ways of writing it. */
record Location(String host, int port, boolean secure) {
  private static final Pattern FORM =
      Pattern.compile("grpc(\\+tcp|\\+tls)?://([\\w.-]+|\\[[0-9a-f:.]+])(?::([0-9]{1,5}))?/?");
  private static final String REUSE = "arrow-flight-reuse-connection:";

  static Location of(String text) {
    return parse(text)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "a Flight location is grpc://host:port or grpc+tls://host:port, and nothing more"));
  }

  /** Of an endpoint's locations, those that we can reach, in their order. */
  List<Location> resolve(List<String> locations) {
    return locations.isEmpty()
        ? List.of(this)
        : locations.stream()
            .flatMap(
                text ->
                    text.isEmpty() || text.startsWith(REUSE)
                        ? Stream.of(this)
                        : parse(text).stream())
            .toList();
  }

  String uriOf(Method method) {
    return (secure ? "https://" : "http://") + host + ":" + port + method.path();
  }

  @Override
  public String toString() {
    return (secure ? "grpc+tls://" : "grpc://") + host + ":" + port;
  }

  /** Not by {@link java.net.URI}, which finds no host in a name with an underscore. */
  private static Optional<Location> parse(String text) {
    Matcher parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    boolean secure = "+tls".equals(parts.group(1));
    int port = parts.group(3) == null ? (secure ? 443 : 80) : Integer.parseInt(parts.group(3));
    return port > 0xFFFF
        ? Optional.empty()
        : Optional.of(new Location(parts.group(2), port, secure));
  }
}
