package io.arrowflux.parquet;

import io.arrowflux.error.ArrowException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that one read of a file may hold. Every size that a file announces is counted here
 * before it is allocated.
 */
final class Allowance {
  private final long most;
  private final AtomicLong held = new AtomicLong();

  Allowance(long most) {
    this.most = most;
  }

  /** Any thread may call it. A negative change gives bytes back. */
  void change(long bytes) {
    if (held.addAndGet(bytes) > most && bytes > 0) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "the pages and the batch would take more than %d bytes; read fewer columns or smaller batches, or raise maxBytes",
          most);
    }
  }
}
