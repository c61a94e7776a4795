package io.arrowflux.transport;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import reactor.core.publisher.Mono;

/**
 * Decides who may call a server, before any handler runs. Callers show a bearer token. It is asked
 * on an event loop, and must not block.
 */
@FunctionalInterface
public interface Authenticator {
  /** The user whom a token stands for. An empty result refuses the caller as unauthenticated. */
  Mono<String> identify(String token);

  /**
   * Accepts only this token, and names its holder {@code user}. Tokens are compared in constant
   * time.
   */
  static Authenticator ofToken(String token, String user) {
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
