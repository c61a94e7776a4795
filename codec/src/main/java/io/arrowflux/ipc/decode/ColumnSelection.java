package io.arrowflux.ipc.decode;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.format.BatchTable;
import io.arrowflux.ipc.format.MessageTable;
import io.arrowflux.ipc.framing.KeptRanges;
import io.arrowflux.ipc.framing.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the framer where the selected columns lie, so that it skips the others. */
record ColumnSelection(BatchPlan plan, Set<Long> dictionaryIds) implements Selection {
  @Override
  public @Nullable KeptRanges wantedOf(MessageTable message) {
    if (message.kind() == Frame.Kind.SCHEMA) {
      return null;
    }
    try {
      var table = new BatchTable(message);
      if (message.kind() == Frame.Kind.DICTIONARY_BATCH) {
        return dictionaryIds.contains(table.dictionaryId()) ? null : KeptRanges.of(List.of());
      }
      return buffersOf(new BufferIndex(plan, table, message.bodyLength()));
    } catch (ArrowException e) {
      return null; // the reader reports it in its turn
    }
  }

  private KeptRanges buffersOf(BufferIndex index) {
    List<KeptRanges.Range> ranges = new ArrayList<>();
    for (int position : plan.distinctPositions) {
      for (int buffer = index.first(position); buffer < index.first(position + 1); buffer++) {
        long length = index.table.bufferLength(buffer);
        if (length > 0 && index.isInBody(buffer, length)) {
          int start = (int) index.table.bufferOffset(buffer);
          ranges.add(new KeptRanges.Range(start, start + (int) length));
        }
      }
    }
    return KeptRanges.of(ranges);
  }
}
