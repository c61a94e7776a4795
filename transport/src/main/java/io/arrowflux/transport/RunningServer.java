package io.arrowflux.transport;

import java.time.Duration;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;

/** A server that listens. However it is stopped, a stream that is cut short fails visibly. */
public interface RunningServer extends DisposableServer, AutoCloseable {
  /**
   * When subscribed to, stops accepting, lets running streams finish within the grace time, and
   * fails those that do not. Completes when all connections are closed.
   */
  Mono<Void> shutdown(Duration grace);

  /** Starts to shut down with no grace time. */
  @Override
  default void dispose() {
    shutdown(Duration.ZERO).subscribe();
  }

  /** Shuts down with this grace time, and blocks until that is done. */
  @Override
  default void disposeNow(Duration grace) {
    shutdown(grace).block();
  }

  /** Shuts down with no grace time, and blocks until that is done. */
  @Override
  default void close() {
    disposeNow(Duration.ZERO);
  }
}
