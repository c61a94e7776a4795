package io.arrowflux.transport.flight;

import io.arrowflux.transport.Authenticator;
import reactor.core.publisher.Mono;

/**
 * An authenticator that can also trade a name and a password for a token, as Flight's clients ask.
 */
@FunctionalInterface
public interface FlightAuthenticator extends Authenticator {

  /** A token for these credentials, which is sent to the caller. By default there is none. */
  default Mono<String> logIn(String user, String password) {
    return Mono.empty();
  }

  /** See {@link Authenticator#ofToken}. */
  static FlightAuthenticator ofToken(String token, String user) {
    return Authenticator.ofToken(token, user)::identify;
  }
}
