package io.arrowflux.transport.session;

import io.arrowflux.ArrowStream;
import io.arrowflux.flux.Encoding;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.schema.Metadata;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Output;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One call's connection, with all that differs by protocol. The methods that end it are called on
 * the event loop.
 */
public interface Link extends Output {
  Peer peer();

  /** Asked for at most once. */
  Mono<Input> input();

  default Flux<ByteBuffer> encode(ArrowStream stream, EncodeOptions options, MemoryGate guard) {
    return Encoding.encode(stream.schema(), stream.batches(), options, Metadata.EMPTY, guard);
  }

  /** The error for a write that failed, or that a closed channel prevented. */
  default Throwable lost(@Nullable Throwable cause) {
    return Channels.lost(cause);
  }

  /** Ends a call that succeeded. */
  Mono<Void> finish();

  /**
   * Ends a call so that the peer sees a failure. Completes once nothing is left to write.
   *
   * @param betweenMessages whether this end was to send, and has stopped between two messages
   */
  Mono<Void> fail(Verdict verdict, boolean betweenMessages);

  /** Ends a call at once, so that the peer sees a failure. */
  void abort();
}
