package io.arrowflux.transport;

import java.util.Map;
import java.util.Optional;
import reactor.core.publisher.Mono;

/**
 * The call that a handler serves.
 *
 * <pre>{@code
 * ArrowSource own = out -> IncomingCall.current().map(call -> streamOf(call.user())).flatMap(out);
 * }</pre>
 *
 * @param user whom the endpoint's {@link Authenticator} took the caller for, if it has one
 * @param headers the first value of each header, by its name in lower case. On TCP, those of a
 *     greeting that the server has waited for
 */
public record IncomingCall(Peer peer, Optional<String> user, Map<String, String> headers) {
  /** Reads the current call from the handler's Reactor context, where this class is its key. */
  public static Mono<IncomingCall> current() {
    return Mono.deferContextual(context -> Mono.just(context.get(IncomingCall.class)));
  }

  /** Leaves out the headers, because they hold credentials. */
  @Override
  public String toString() {
    return user.map(name -> name + " at " + peer).orElseGet(peer::toString);
  }
}
