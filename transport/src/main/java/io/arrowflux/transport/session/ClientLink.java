package io.arrowflux.transport.session;

import reactor.core.publisher.Mono;

/** A link that this end has opened. */
public interface ClientLink extends Link {
  /** Tells the server that the request is whole. Called on the event loop. */
  void endRequest();

  /** In place of {@link #input}: completes if the server accepts the request, and else fails. */
  Mono<Void> acceptance();
}
