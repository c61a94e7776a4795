package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import java.util.ArrayDeque;
import java.util.Queue;

/** The latest batches of a broadcast, up to a number of bytes, for subscribers who come back. */
final class RecentBatches {
  private record Kept(Branch.Measured batch, long bytes) {}

  private final long maxBytes;
  private final Queue<Kept> kept = new ArrayDeque<>();
  private final DictionaryTally tally = new DictionaryTally();
  private long bytes;
  private long firstRow;

  RecentBatches(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  long maxBytes() {
    return maxBytes;
  }

  /** How many rows came before those that are kept. */
  long firstRow() {
    return firstRow;
  }

  void add(Branch.Measured batch) {
    long size = batch.ownBytes() + tally.addedBytes(batch.dictionaries());
    tally.note(batch.dictionaries());
    kept.add(new Kept(batch, size));
    bytes += size;
    while (bytes > maxBytes) {
      Kept oldest = kept.remove();
      bytes -= oldest.bytes;
      firstRow += oldest.batch.batch().rowCount();
    }
  }

  /** Offers a branch the rows from this one on. */
  void replay(long fromRow, Branch branch) {
    long row = firstRow;
    for (Kept each : kept) {
      RecordBatch batch = each.batch.batch();
      long skipped = fromRow - row;
      if (skipped <= 0) {
        branch.offer(each.batch);
      } else if (skipped < batch.rowCount()) {
        branch.offer(
            Branch.Measured.of(batch.slice((int) skipped, batch.rowCount() - (int) skipped)));
      }
      row += batch.rowCount();
    }
  }
}
