package io.arrowflux.ipc.decode;

import io.arrowflux.compression.Codec;
import io.arrowflux.compression.Work;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.Limits;
import io.arrowflux.memory.Bytes;
import org.jspecify.annotations.Nullable;

/** Finds each column's nodes and buffers in one batch message. */
final class BatchBody {
  private static final int[] NO_VIEWS = {0};

  /** Buffers may share bytes, but not so much that a small message makes for a lot of work. */
  private static final int MOST_OVERLAP = 4;

  final BatchPlan plan;
  final BatchTable table;
  final int rows;
  private final Bytes body;
  private final long messageBytes;
  private final long mostBufferBytes;
  private final boolean unionsHaveValidity;

  /** By view field: how many data buffers those before it have. The last entry is the total. */
  private final int[] variadicsBefore;

  private final @Nullable Decompression decompression;

  BatchBody(BatchPlan plan, BatchTable table, Message message) {
    this.plan = plan;
    this.table = table;
    rows = Limits.rowCount(table.rowCount());
    body = message.bodyBytes();
    messageBytes = message.size();
    mostBufferBytes =
        plan.mostRepeats * Math.min(MOST_OVERLAP * messageBytes, plan.options.maxBodyBytes());
    unionsHaveValidity = table.unionsHaveValidity();
    int end = plan.writtenColumns();
    variadicsBefore =
        plan.viewsBefore[end] == 0 ? NO_VIEWS : sumVariadics(table, plan.viewsBefore[end]);
    if (table.nodeCount() != plan.nodesBefore[end] || table.bufferCount() != firstBuffer(end)) {
      throw ArrowException.Kind.MALFORMED.because(
          "the schema calls for %d nodes and %d buffers, but the batch has %d and %d",
          plan.nodesBefore[end], firstBuffer(end), table.nodeCount(), table.bufferCount());
    }
    Codec codec = table.codec(plan.options);
    decompression = codec == null ? null : new Decompression(codec, this, message);
  }

  /** What must be done before any buffer is read. */
  @Nullable Work work() {
    return decompression == null ? null : decompression.work();
  }

  boolean isCompressed() {
    return decompression != null;
  }

  /** The bytes that the columns keep alive. */
  long retainedBytes() {
    return body.length() + decompressedBytes();
  }

  /** The bytes that a copy of the columns takes, where buffers that overlap no longer do. */
  long copiedBytes() {
    long bytes = decompressedBytes();
    for (int index = 0; index < table.bufferCount(); index++) {
      long length = table.bufferLength(index);
      bytes += isInBody(index, length) ? length : 0;
    }
    return bytes;
  }

  private long decompressedBytes() {
    return decompression == null ? 0 : decompression.totalBytes();
  }

  boolean unionsHaveValidity() {
    return unionsHaveValidity;
  }

  int firstBuffer(int position) {
    return plan.buffersBefore[position]
        + variadicsBefore[plan.viewsBefore[position]]
        + (unionsHaveValidity ? plan.unionsBefore[position] : 0);
  }

  int variadicCount(int view) {
    return variadicsBefore[view + 1] - variadicsBefore[view];
  }

  Bytes buffer(int index) {
    return decompression == null ? storedBuffer(index) : decompression.buffer(index);
  }

  Bytes storedBuffer(int index) {
    long length = table.bufferLength(index);
    if (length == 0) {
      return Bytes.EMPTY;
    }
    if (!isInBody(index, length)) {
      throw ArrowException.Kind.MALFORMED.because(
          "buffer %d has %d bytes at %d, outside the body of %d bytes",
          index, length, table.bufferOffset(index), body.length());
    }
    return body.slice((int) table.bufferOffset(index), (int) length);
  }

  boolean isInBody(int index, long length) {
    long offset = table.bufferOffset(index);
    return (offset | length) >= 0 && length <= body.length() - offset;
  }

  void checkOverlap(long storedBufferBytes) {
    if (storedBufferBytes <= mostBufferBytes) {
      return;
    }
    if (storedBufferBytes <= MOST_OVERLAP * messageBytes * plan.mostRepeats) {
      Limits.checkBuffers(storedBufferBytes, plan.options);
    }
    throw ArrowException.Kind.MALFORMED.because(
        "the buffers overlap: they add up to at least %d bytes in a body of %d",
        storedBufferBytes, body.length());
  }

  private static int[] sumVariadics(BatchTable table, int views) {
    long[] counts = table.variadicCounts();
    if (counts.length != views) {
      throw ArrowException.Kind.MALFORMED.because(
          "the schema has %d view fields, but the batch counts the buffers of %d",
          views, counts.length);
    }
    int[] before = new int[views + 1];
    for (int view = 0; view < views; view++) {
      if (counts[view] < 0 || counts[view] > table.bufferCount() - before[view]) {
        throw ArrowException.Kind.MALFORMED.because(
            "a view field claims %d of the batch's %d buffers", counts[view], table.bufferCount());
      }
      before[view + 1] = before[view] + (int) counts[view];
    }
    return before;
  }
}
