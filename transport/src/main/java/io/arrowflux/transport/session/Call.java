package io.arrowflux.transport.session;

import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * One call, as a server or a client runs it: its course, and then one of three endings.
 *
 * @param <T> what a client's subscriber gets
 */
public interface Call<T> {
  Publisher<T> run();

  /** Tells the peer of success. */
  Mono<Void> finish();

  /** Tells the peer of a failure. Completes once nothing is left to write. */
  Mono<Void> fail(Throwable error);

  /** Ends the call at once, so that the peer sees a failure. May be called from any thread. */
  void abort();
}
