package io.arrowflux.transport.spring;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The memory of the request bodies that were read whole, which their handlers hold until the
 * requests end. A body cannot wait for room, since half-read ones would wait for one another. It is
 * refused.
 */
final class HeldBodies {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  HeldBodies(long limit) {
    this.limit = limit;
  }

  Share open() {
    return new Share();
  }

  /** One body. */
  final class Share {
    private long held;
    private boolean closed;
    private @Nullable ArrowException refusal;

    synchronized void charge(long bytes) {
      if (refusal != null) {
        throw refusal;
      } else if (closed) {
        return;
      }
      held += bytes;
      if (used.addAndGet(bytes) > limit) {
        boolean alone = held > limit;
        close();
        String detail =
            (alone
                        ? "a body that is read whole takes over %d bytes"
                        : "the bodies that are read whole take over %d bytes together")
                    .formatted(limit)
                + "; the option is maxMemoryBytes";
        // Must be an ArrowException: any other would be taken for a failure of the row's
        // constructor.
        refusal =
            new ArrowException(
                ArrowException.Kind.LIMIT_EXCEEDED,
                detail,
                alone ? null : new TransportException(TransportException.Kind.OVERLOADED, detail));
        throw refusal;
      }
    }

    synchronized void close() {
      closed = true;
      used.addAndGet(-held);
      held = 0;
    }
  }
}
