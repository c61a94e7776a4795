package io.arrowflux.cli;

import io.arrowflux.column.RecordBatch;
import java.util.ArrayDeque;
import java.util.Queue;

/** Measures what a producer has handed over and its consumer has not yet finished with. */
final class InFlight {
  private final Queue<Long> sizes = new ArrayDeque<>();
  private long bytes;
  private long peakBytes;
  private long totalBytes;
  private long firstSentAt;
  private long lastConsumedAt;

  synchronized void sent(RecordBatch batch) {
    if (peakBytes == 0) {
      firstSentAt = System.nanoTime();
    }
    long size = batch.byteSize();
    sizes.add(size);
    bytes += size;
    totalBytes += size;
    peakBytes = Math.max(peakBytes, bytes);
  }

  /** The oldest batch is done with. */
  synchronized void consumed() {
    bytes -= sizes.remove();
    lastConsumedAt = System.nanoTime();
  }

  synchronized long peakBytes() {
    return peakBytes;
  }

  synchronized long totalBytes() {
    return totalBytes;
  }

  /** From the first batch to the last, which leaves out connecting. Never zero. */
  synchronized double seconds() {
    return Math.max(1, lastConsumedAt - firstSentAt) / 1e9;
  }
}
