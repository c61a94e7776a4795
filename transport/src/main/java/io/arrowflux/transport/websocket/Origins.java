package io.arrowflux.transport.websocket;

import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import java.util.Locale;
import reactor.netty.http.server.HttpServerRequest;

/** Which web pages may open a WebSocket. A browser lets any page try, and says which one it is. */
final class Origins {
  private Origins() {}

  /** A request without an Origin is no browser's. */
  static boolean allow(HttpServerRequest request, List<String> listed) {
    String header = request.requestHeaders().get(HttpHeaderNames.ORIGIN);
    if (header == null || listed.contains("*")) {
      return true;
    }
    String origin = normal(header);
    String host = request.requestHeaders().get(HttpHeaderNames.HOST, "");
    // The latter is what a proxy has forwarded, if the server is told to believe it.
    return List.of(host, request.hostName() + ":" + request.hostPort()).stream()
            .anyMatch(
                own ->
                    origin.equals(normal("https://" + own))
                        || (origin.equals(normal("http://" + own))
                            && !request.scheme().matches("https|wss")))
        || listed.stream().map(Origins::normal).anyMatch(origin::equals);
  }

  private static String normal(String origin) {
    return origin
        .toLowerCase(Locale.ROOT)
        .replaceFirst("/$", "")
        .replaceFirst("^(http://.*):80$", "$1")
        .replaceFirst("^(https://.*):443$", "$1");
  }
}
