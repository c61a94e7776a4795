package io.arrowflux.transport;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.column.RecordBatch;
import java.util.UUID;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A client whose streams go on after a lost connection or a restarted server, with every row
 * exactly once and in order. To start from a stored position, and to learn positions, use {@link
 * #read(Position)}.
 *
 * <p>A refusal, bad data, and a position that is gone end a stream at once. When it gives up on
 * anything else, it fails with the last try's error.
 */
public interface ResumingClient extends Resumable {
  /** Receives the server's batches; see {@link #receive(Function)}. */
  default Flux<RecordBatch> receive() {
    return receive(ArrowStream::batches);
  }

  /**
   * Receives the stream of a server's {@code sendResumable}, from its start. Another server's
   * stream is received too, but fails if it is cut after its first row.
   */
  <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope);

  /**
   * Uploads to a server's {@code receiveResumable} under a new name. Completes when all is stored.
   */
  default Mono<Void> send(ArrowStream stream) {
    return Mono.defer(() -> send(new Position("upload-" + UUID.randomUUID(), 0), stream).then());
  }

  /**
   * Uploads under a name of your own, so that a later process can go on with it. Rows that the
   * server has already are passed over. The batches are subscribed to once.
   *
   * @param first the upload's name, and the position in it of this stream's first row
   * @return the positions that the server has acknowledged. A slow subscriber gets the latest
   */
  Flux<Position> send(Position first, ArrowStream stream);
}
