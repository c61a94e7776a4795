package io.arrowflux.ipc.decode;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.framing.ArrayPool;
import io.arrowflux.ipc.framing.Message;
import io.arrowflux.schema.Schema;
import io.arrowflux.work.Work;
import org.jspecify.annotations.Nullable;

/** A result of polling a {@link Decoder}. */
public sealed interface Event {
  /**
   * The charged bytes that the decoder's caller must release once the consumer is done with this
   * event.
   */
  default long chargedBytes() {
    return 0;
  }

  /**
   * Signals that the consumer is done with this event, so any reused memory in it may be
   * overwritten.
   */
  default void expire() {}

  /** A stream starts. */
  record Start(Schema schema) implements Event {}

  /** The stream's next batch. */
  record Rows(RecordBatch batch, long chargedBytes, ArrayPool.@Nullable Loan loan)
      implements Event {
    @Override
    public void expire() {
      if (loan != null) {
        loan.end();
      }
    }
  }

  /** A message, for a decoder that leaves them as they are. */
  record Whole(Message message, long chargedBytes) implements Event {}

  /** Something that the protocol sent between Arrow's messages. */
  record Aside(Object content, long chargedBytes) implements Event {}

  /** Work that the decoder's caller must run, on any threads. */
  record Task(Work work) implements Event {}

  /** The decoder has nothing to deliver now. */
  enum Pause implements Event {
    /** The source has no message. */
    NEEDS_INPUT,
    /** A task is not done, or memory was refused. */
    WAITING,
    /** All is delivered, and the input ended well. */
    END
  }
}
