package io.arrowflux.transport;

import java.util.Objects;
import reactor.core.publisher.Mono;

/** A server that knows what to do with its peers. Each binding has its own guards. */
@FunctionalInterface
public interface ArrowServer {
  /** Starts to listen when subscribed to. */
  Mono<RunningServer> bind();

  /** Starts to listen, and blocks until it does. */
  default RunningServer bindNow() {
    return Objects.requireNonNull(bind().block());
  }
}
