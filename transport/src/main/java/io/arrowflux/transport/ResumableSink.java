package io.arrowflux.transport;

import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/**
 * Stores uploads that survive a lost connection. It is never given a row twice, or two batches of
 * one upload at once, and a lost connection does not cancel a {@link #store}.
 *
 * <p>For that to hold across its own restart, it must persist each batch's rows and the position
 * after them <em>in one atomic step</em>, such as a transaction.
 */
public interface ResumableSink {
  /** The row of the last position that was stored for this upload. Empty counts as 0. */
  Mono<Long> storedRows(String upload);

  /**
   * Stores a batch together with the position after it, whose {@code stream()} names the upload.
   * The client forgets the rows when the result completes.
   */
  Publisher<?> store(RecordBatch batch, Position next);

  /**
   * Called when all rows of the upload are stored. It is called again if the client does not learn
   * of the success and retries.
   */
  default Publisher<?> finish(Position end) {
    return Mono.empty();
  }
}
