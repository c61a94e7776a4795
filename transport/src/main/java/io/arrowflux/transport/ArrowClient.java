package io.arrowflux.transport;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Frame;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calling end of a transport. It holds nothing: each subscription makes its own call, and
 * cancelling it aborts that call in a way that the server sees.
 *
 * <p>Bad data fails with an {@link ArrowException}, a lost or refusing peer with a {@link
 * TransportException}, and a source that fails with its own error. A connection that cannot be made
 * fails with Netty's error, such as a {@link java.net.ConnectException}.
 */
public interface ArrowClient {
  /** Sends a stream; see {@link #send(ArrowSource)}. */
  default Mono<Void> send(ArrowStream stream) {
    return send(ArrowSource.of(stream));
  }

  /**
   * Sends a stream. Completes once the server's sink has completed. With a TCP server that is not
   * arrowflux, success means only that the server did not refuse the stream.
   */
  Mono<Void> send(ArrowSource source);

  /** Receives the server's batches. */
  default Flux<RecordBatch> receive() {
    return receive(ArrowStream::batches);
  }

  /**
   * Receives the server's stream, with its schema even if no batch follows. The scope may subscribe
   * to the batches once, and the call ends when its result does.
   */
  <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope);

  /** Receives the server's stream as whole messages, for tools that do not read columns. */
  Flux<Frame> receiveFrames();

  /** Sends a stream while receiving the reply's batches. */
  default Flux<RecordBatch> exchange(ArrowStream request) {
    return exchange(request, ArrowStream::batches);
  }

  /** See {@link #exchange(ArrowSource, Function)}. */
  default <T> Flux<T> exchange(
      ArrowStream request, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return exchange(ArrowSource.of(request), scope);
  }

  /**
   * Sends a stream while receiving the reply in a scope. If the scope reads the whole reply, the
   * result completes only once the whole request is written too.
   */
  <T> Flux<T> exchange(ArrowSource request, Function<ArrowStream, ? extends Publisher<T>> scope);

  /** Returns a client that sends this bearer token to the server's {@link Authenticator}. */
  default ArrowClient withToken(String token) {
    return withHeader("authorization", "Bearer " + token);
  }

  /**
   * Returns a client that adds this header to each call. On TCP, headers go in a greeting before
   * the stream, which only arrowflux servers can read.
   */
  default ArrowClient withHeader(String name, String value) {
    throw new UnsupportedOperationException("this client has no headers");
  }

  /** A client that resumes, with the default options. */
  default ResumingClient resuming() {
    return resuming(ResumeOptions.defaults());
  }

  /** A client whose streams go on after a lost connection. */
  default ResumingClient resuming(ResumeOptions options) {
    throw new UnsupportedOperationException("this client cannot resume");
  }
}
