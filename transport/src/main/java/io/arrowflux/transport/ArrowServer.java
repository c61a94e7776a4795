package io.arrowflux.transport;

import java.util.Objects;
import reactor.core.publisher.Mono;

/**
 * A server that has its handler and is ready to bind. Each binding has its own connection limit and
 * memory budget.
 */
@FunctionalInterface
public interface ArrowServer {
  /** Starts to listen when subscribed to. */
  Mono<RunningServer> bind();

  /** Starts to listen, and blocks until it does. */
  default RunningServer bindNow() {
    return Objects.requireNonNull(bind().block());
  }
}
