package io.arrowflux.transport.websocket;

import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import java.util.Locale;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServerRequest;

/** Which web pages may open a WebSocket. A browser lets any page try, and says which one it is. */
final class Origins {
  /**
   * A header that exempts arrowflux's client from the origin check, since Netty adds an Origin that
   * no longer matches behind a proxy. A web page cannot forge it, because pages cannot set a
   * WebSocket's headers.
   */
  private static final String NO_BROWSER = "arrowflux-no-browser";

  private Origins() {}

  /**
   * Marks requests as not from a browser, unless the user has set an Origin, which should then be
   * checked.
   */
  static HttpClient asNoBrowser(HttpClient client) {
    return client.doOnRequest(
        (request, connection) -> {
          if (!request.requestHeaders().contains(HttpHeaderNames.ORIGIN)) {
            request.header(NO_BROWSER, "1");
          }
        });
  }

  /** A request without an Origin is no browser's. */
  static boolean allow(HttpServerRequest request, List<String> listed) {
    String header = request.requestHeaders().get(HttpHeaderNames.ORIGIN);
    if (header == null || request.requestHeaders().contains(NO_BROWSER) || listed.contains("*")) {
      return true;
    }
    String origin = normal(header);
    String host = request.requestHeaders().get(HttpHeaderNames.HOST, "");
    // hostName() and hostPort() hold what a proxy has forwarded, if the server is set to trust
    // that.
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
