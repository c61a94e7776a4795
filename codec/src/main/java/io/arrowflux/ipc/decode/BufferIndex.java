package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.format.BatchTable;

/** Which of a message's buffers belong to which column, known from its metadata alone. */
class BufferIndex {
  private static final int[] NO_VIEWS = {0};

  final BatchPlan plan;
  final BatchTable table;
  final long bodyLength;
  final boolean unionsHaveValidity;

  /** By view field: how many data buffers those before it have. The last entry is the total. */
  private final int[] variadicsBefore;

  BufferIndex(BatchPlan plan, BatchTable table, long bodyLength) {
    this.plan = plan;
    this.table = table;
    this.bodyLength = bodyLength;
    unionsHaveValidity = table.unionsHaveValidity();
    int end = plan.writtenColumns();
    variadicsBefore =
        plan.viewsBefore[end] == 0 ? NO_VIEWS : sumVariadics(table, plan.viewsBefore[end]);
    if (table.nodeCount() != plan.nodesBefore[end] || table.bufferCount() != first(end)) {
      throw ArrowException.Kind.MALFORMED.because(
          "the schema calls for %d nodes and %d buffers, but the batch has %d and %d",
          plan.nodesBefore[end], first(end), table.nodeCount(), table.bufferCount());
    }
  }

  /** The first buffer of the column at a position. */
  final int first(int position) {
    return plan.buffersBefore[position]
        + variadicsBefore[plan.viewsBefore[position]]
        + (unionsHaveValidity ? plan.unionsBefore[position] : 0);
  }

  final int variadicCount(int view) {
    return variadicsBefore[view + 1] - variadicsBefore[view];
  }

  final boolean isInBody(int buffer, long length) {
    long offset = table.bufferOffset(buffer);
    return (offset | length) >= 0 && length <= bodyLength - offset;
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
