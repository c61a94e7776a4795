package io.arrowflux.transport.flight;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts batches to fit the 4 MiB that gRPC's libraries take by default. */
final class MessageSize {
  private static final long USUAL_LIMIT = 4 << 20;

  /** For the description and the padding of a column's buffers. */
  private static final int BYTES_PER_FIELD = 320;

  private MessageSize() {}

  /** A single row stays whole, however large. Dictionaries travel apart, and are not counted. */
  static List<RecordBatch> cut(RecordBatch batch) {
    int rows = batch.rowCount();
    if (rows < 2 || batch.byteSize() < USUAL_LIMIT / 2) {
      return List.of(batch);
    }
    long room =
        Math.max(
            USUAL_LIMIT / 2,
            USUAL_LIMIT - USUAL_LIMIT / 64 - BYTES_PER_FIELD * count(batch.schema().fields()));
    long bytes = batch.byteSize() - batch.slice(0, 0).byteSize();
    if (bytes <= room) {
      return List.of(batch);
    }
    int step = (int) Math.max(1, Math.min(rows - rows / 2, rows * room / bytes));
    return IntStream.iterate(0, from -> from < rows, from -> from + step)
        .mapToObj(from -> cut(batch.slice(from, Math.min(step, rows - from))))
        .flatMap(List::stream)
        .toList();
  }

  private static long count(List<Field> fields) {
    return fields.size() + fields.stream().mapToLong(field -> count(field.type().children())).sum();
  }
}
