package io.arrowflux.transport;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import java.util.Objects;
import java.util.function.Function;
import org.reactivestreams.Publisher;

/**
 * The serving end of a transport, which waits to be told what to do with a peer.
 *
 * <p>Handlers run on an event loop, and must not block. Their Reactor context holds the peer's
 * {@code reactor.netty.Connection} under that class, and on HTTP and WebSocket its {@code
 * HttpServerRequest}. A failure ends that peer's connection alone, visibly, and goes to {@link
 * TransportOptions#withErrorHandler the error handler}.
 *
 * @param <R> an {@link ArrowServer} to bind, or the {@code Mono<Void>} that answers one request
 */
public interface Endpoint<R> {
  /** Sends a stream, subscribing to its batches anew for each peer. */
  default R send(ArrowStream stream) {
    return send(ArrowSource.of(stream));
  }

  /** Sends what the source opens for each peer. */
  R send(ArrowSource source);

  /**
   * Gives each peer's stream to a sink, and tells the peer of success when the sink's result
   * completes. A peer that closes after its last byte does not cancel the sink.
   */
  R receive(Function<ArrowStream, ? extends Publisher<?>> sink);

  /** Answers each peer's stream with another, batch by batch. */
  default R exchange(Function<ArrowStream, ArrowStream> reply) {
    Objects.requireNonNull(reply, "reply");
    return exchangeWith(in -> ArrowSource.of(reply.apply(in)));
  }

  /** Answers each peer's stream with what a source opens, such as another server's reply. */
  R exchangeWith(Function<ArrowStream, ArrowSource> reply);

  /**
   * Sends each peer the rows from the position that it asks for, or from the start if it names
   * none.
   */
  default R sendResumable(Resumable source) {
    throw new UnsupportedOperationException("this endpoint cannot resume");
  }

  /**
   * Takes the uploads of {@link ResumingClient}s, and acknowledges the rows that the sink has
   * stored.
   */
  default R receiveResumable(ResumableSink sink) {
    throw new UnsupportedOperationException("this endpoint cannot resume");
  }

  /**
   * Returns an endpoint that serves only the callers that the authenticator accepts. Handlers find
   * the user's name in {@link IncomingCall}.
   */
  default Endpoint<R> withAuthenticator(Authenticator authenticator) {
    throw new UnsupportedOperationException("this endpoint cannot authenticate");
  }
}
