package io.arrowflux.transport.flight;

import io.arrowflux.transport.Authenticator;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The header that carries a token or a password. */
final class Authorization {
  static final String NAME = "authorization";
  private static final String BEARER = "Bearer ";
  private static final String BASIC = "Basic ";

  private static final String COOKIE = "arrowflux_token";
  private static final int LONGEST_COOKIE = 4096;
  private static final Pattern TOKEN_COOKIE =
      Pattern.compile("(?:^|[ ;])" + COOKIE + "=\"?((?:[\\w.*+-]|%\\p{XDigit}{2})++)");

  private Authorization() {}

  static String bearer(String token) {
    return BEARER + token;
  }

  static String basic(String user, String password) {
    return BASIC
        + Base64.getEncoder()
            .encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
  }

  static Optional<String> tokenIn(FlightHeaders headers) {
    return after(BEARER, headers);
  }

  static boolean hasPassword(FlightHeaders headers) {
    return after(BASIC, headers).isPresent();
  }

  /** Notes in the call who its user is, or fails. For a password, the response gets a token. */
  static Mono<Void> check(FlightCall call, Authenticator authenticator) {
    Mono<String> issued =
        Mono.justOrEmpty(after(BASIC, call.headers()))
            .map(
                encoded ->
                    new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8)
                        .split(":", 2))
            .onErrorComplete(IllegalArgumentException.class)
            .filter(parts -> parts.length == 2)
            .flatMap(
                parts ->
                    authenticator instanceof FlightAuthenticator trading
                        ? trading.logIn(parts[0], parts[1])
                        : Mono.empty())
            .doOnNext(token -> call.addHeaders(FlightHeaders.EMPTY.with(NAME, bearer(token))));
    return Mono.justOrEmpty(tokenIn(call.headers()))
        .switchIfEmpty(issued)
        .switchIfEmpty(Mono.fromSupplier(() -> tokenInCookie(call.headers())))
        .flatMap(authenticator::identify)
        .switchIfEmpty(
            Mono.error(
                () -> FlightStatus.UNAUTHENTICATED.because("the credentials are missing or wrong")))
        .doOnNext(call::setUser)
        .then();
  }

  /** Answers a handshake that only shows a token. Clients go on with the one that they get back. */
  static void confirm(FlightCall call) {
    tokenIn(call.headers())
        .ifPresent(token -> call.addHeaders(FlightHeaders.EMPTY.with(NAME, bearer(token))));
  }

  private static Optional<String> after(String scheme, FlightHeaders headers) {
    return headers.all(NAME).stream()
        .filter(value -> value.regionMatches(true, 0, scheme, 0, scheme.length()))
        .map(value -> value.substring(scheme.length()).strip())
        .findFirst();
  }

  /**
   * ADBC for Java runs a prepared statement without its headers, but it can be told to keep
   * cookies.
   */
  static void offerAsCookie(FlightCall call) {
    tokenIn(call.headers())
        .filter(token -> call.user().isPresent() && token.length() <= LONGEST_COOKIE)
        .ifPresent(
            token ->
                call.addHeaders(
                    FlightHeaders.EMPTY.with(
                        "set-cookie",
                        COOKIE + "=" + URLEncoder.encode(token, StandardCharsets.UTF_8))));
  }

  private static @Nullable String tokenInCookie(FlightHeaders headers) {
    Matcher found = TOKEN_COOKIE.matcher(String.join(";", headers.all("cookie")));
    return found.find() && headers.get(NAME).isEmpty()
        ? URLDecoder.decode(found.group(1), StandardCharsets.UTF_8)
        : null;
  }
}
