package io.arrowflux.transport.flight;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** What servers have told one client to send from now on: cookies, and a renewed token. */
final class ClientState {
  private static final int MOST_COOKIES = 50;

  private record Cookie(String value, Instant expires) {}

  /** Gives a token when there is none, or the server refuses it. */
  private final @Nullable Mono<String> tokens;

  private final Map<Location, Map<String, Cookie>> cookies = new HashMap<>();
  private final Map<Location, String> renewed = new HashMap<>();
  private @Nullable Mono<String> current;
  private @Nullable String token;

  ClientState(@Nullable Mono<String> tokens) {
    this.tokens = tokens;
  }

  /** For a client with further headers, which may name another user or tenant. */
  synchronized ClientState fresh() {
    var copy = new ClientState(tokens);
    copy.current = token == null ? null : current;
    copy.token = token;
    if (tokens != null) { // the user is the same, and a login may have left its cookies
      cookies.forEach((location, jar) -> copy.cookies.put(location, new LinkedHashMap<>(jar)));
    }
    return copy;
  }

  /** Completes when there is a token, if one is needed. Calls share one request for it. */
  synchronized Mono<Void> ready() {
    if (tokens != null && current == null) {
      current = tokens.doOnNext(this::use).doOnError(failure -> forget()).cache();
    }
    return current == null ? Mono.empty() : current.then();
  }

  /** Drops the token that a call was refused with. Returns whether another can be had. */
  synchronized boolean refused(@Nullable String sent, Location location) {
    if (tokens != null && current != null && Objects.equals(sent, tokenFor(location))) {
      forget();
    }
    return tokens != null;
  }

  synchronized @Nullable String tokenFor(Location location) {
    return renewed.getOrDefault(location, token);
  }

  synchronized @Nullable String takeRenewed(Location location) {
    return renewed.remove(location);
  }

  synchronized void addTo(HttpHeaders request, Location location) {
    String bearer = tokenFor(location);
    if (bearer != null) {
      request.set(Authorization.NAME, Authorization.bearer(bearer));
    }
    Map<String, Cookie> jar = cookies.getOrDefault(location, new HashMap<>());
    jar.values().removeIf(cookie -> !cookie.expires.isAfter(Instant.now()));
    if (!jar.isEmpty()) {
      request.add(
          HttpHeaderNames.COOKIE,
          jar.entrySet().stream()
              .map(each -> each.getKey() + "=" + each.getValue().value)
              .collect(Collectors.joining("; ")));
    }
  }

  synchronized void note(FlightHeaders response, Location location) {
    Authorization.tokenIn(response).ifPresent(newer -> renewed.put(location, newer));
    for (String line : response.all(HttpHeaderNames.SET_COOKIE.toString())) {
      var cookie = ClientCookieDecoder.LAX.decode(line);
      Map<String, Cookie> jar = cookies.computeIfAbsent(location, any -> new LinkedHashMap<>());
      if (cookie != null && (jar.size() < MOST_COOKIES || jar.containsKey(cookie.name()))) {
        Instant expires =
            cookie.maxAge() == Long.MIN_VALUE
                ? Instant.MAX
                : Instant.now()
                    .plusSeconds(Math.max(0, Math.min(Integer.MAX_VALUE, cookie.maxAge())));
        jar.put(
            cookie.name(),
            new Cookie(cookie.wrap() ? '"' + cookie.value() + '"' : cookie.value(), expires));
      }
    }
  }

  private synchronized void use(String fresh) {
    token = fresh;
  }

  private synchronized void forget() {
    current = null;
    token = null;
    renewed.clear();
  }
}
