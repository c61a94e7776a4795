package io.arrowflux.transport.flight;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import reactor.core.publisher.Mono;

/**
 * Decides who may call a server, before any handler runs. Callers show a bearer token, which they
 * may get for a name and a password. An empty result refuses the caller as UNAUTHENTICATED.
 */
@FunctionalInterface
public interface FlightAuthenticator {
  /** The user whom a token stands for. */
  Mono<String> identify(String token);

  /** A token for these credentials, which is sent to the caller. By default there is none. */
  default Mono<String> logIn(String user, String password) {
    return Mono.empty();
  }

  /** Takes one token, whose holder has the name {@code user}. It compares in constant time. */
  static FlightAuthenticator ofToken(String token, String user) {
    if (token.isBlank()) {
      throw new IllegalArgumentException("the token is blank");
    }
    byte[] secret = token.getBytes(StandardCharsets.UTF_8);
    return shown ->
        MessageDigest.isEqual(shown.getBytes(StandardCharsets.UTF_8), secret)
            ? Mono.just(user)
            : Mono.empty();
  }
}
