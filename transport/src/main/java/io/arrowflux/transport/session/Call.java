package io.arrowflux.transport.session;

import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** What a {@link Server} needs of a call to run it and to end it. */
public interface Call {
  /** The handler's part. */
  Publisher<?> run();

  /** Tells the peer of success. */
  Mono<Void> finish();

  /** Tells the peer of a failure. Completes once nothing is left to write. */
  Mono<Void> fail(Throwable error);

  /** Ends it at once, visibly, from any thread. */
  void abort();
}
