package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into others, with no threads and no clock of its own. One thread calls it at a
 * time.
 */
public interface Computation {
  /** Takes a batch, once {@link #hasWork} is false. It must be quick. */
  void accept(RecordBatch batch);

  /** No batch follows. It must be quick. */
  default void finish() {}

  boolean hasWork();

  /** Whether the next {@link #work} may take too long for an event loop. */
  boolean isHeavy();

  /**
   * Does some of its work, and gives the batches that come of it. Those given before it throws
   * still go out.
   */
  void work(Consumer<RecordBatch> out);

  /** How long after the last batch {@link #onSilence} should be called, or null for never. */
  default @Nullable Duration patience() {
    return null;
  }

  /**
   * Reports that no batch has arrived for this long, although one was requested. This method must
   * be quick.
   */
  default void onSilence(Duration time) {}

  /** Whether one pass over a batch is too long for an event loop. */
  static boolean isLarge(RecordBatch batch) {
    return batch.rowCount() >= 4096 || batch.byteSize() >= 256 << 10;
  }
}
