package io.arrowflux.ipc.decode;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Schema;
import java.util.stream.IntStream;

/** All that reading a batch takes from its schema, worked out once and kept in flat arrays. */
final class BatchPlan {
  /** The selected columns. */
  final Schema schema;

  /** Each selected column's position in the message. */
  final int[] positions;

  /** The same positions without duplicates. */
  final int[] distinctPositions;

  final boolean leavesColumnsOut;

  /** No column is selected more often than this. */
  final int mostRepeats;

  final boolean bigEndian;
  final DecodeOptions options;

  // By column position: how many nodes, buffers and so on precede the column, one array for each.
  // The last entry is the total.
  final int[] nodesBefore;
  final int[] buffersBefore;
  final int[] unionsBefore;
  final int[] viewsBefore;

  /** By position: the bits per value of a column that can be checked without being made, or -1. */
  final long[] plainBitWidths;

  BatchPlan(Schema written, int[] positions, boolean bigEndian, DecodeOptions options) {
    this.positions = positions;
    this.bigEndian = bigEndian;
    this.options = options;
    schema = written.select(positions);
    int count = written.fields().size();
    distinctPositions = IntStream.of(positions).distinct().toArray();
    leavesColumnsOut = distinctPositions.length < count;
    mostRepeats = positions.length - distinctPositions.length + 1;
    nodesBefore = new int[count + 1];
    buffersBefore = new int[count + 1];
    unionsBefore = new int[count + 1];
    viewsBefore = new int[count + 1];
    plainBitWidths = new long[count];
    for (int position = 0; position < count; position++) {
      DataType type = written.field(position).type();
      int next = position + 1;
      nodesBefore[next] = nodesBefore[position];
      buffersBefore[next] = buffersBefore[position];
      unionsBefore[next] = unionsBefore[position];
      viewsBefore[next] = viewsBefore[position];
      count(type, next);
      plainBitWidths[position] = LayoutKind.plainBitWidth(type);
    }
  }

  int writtenColumns() {
    return plainBitWidths.length;
  }

  private void count(DataType type, int entry) {
    nodesBefore[entry]++;
    buffersBefore[entry] += LayoutKind.of(type).bufferCount;
    unionsBefore[entry] += type instanceof DataType.Union ? 1 : 0;
    viewsBefore[entry] +=
        type.equals(DataType.UTF8_VIEW) || type.equals(DataType.BINARY_VIEW) ? 1 : 0;
    type.children().forEach(child -> count(child.type(), entry));
  }
}
