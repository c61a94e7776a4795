package io.arrowflux.rows;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One subscription's reading of batches. It binds again only when the schema changes. */
@SuppressWarnings("unchecked") // the binding makes no other class
final class Cursor<T> {
  private final Binding.Readers readers;
  private final HeapAllowance heap;
  private @Nullable Schema schema;
  private Binding.@Nullable Reader reader;

  Cursor(Binding.Readers readers, HeapAllowance heap) {
    this.readers = readers;
    this.heap = heap;
  }

  Binding.Reader bind(Schema found) {
    if (reader == null || !found.equals(schema)) {
      reader = readers.bind(found);
      schema = found;
    }
    return reader;
  }

  /** A batch's records, to be asked for in order. Each has the whole allowance. */
  IntFunction<T> over(RecordBatch batch) {
    IntFunction<Object> rows = bind(batch.schema()).inOrder(batch, heap);
    return row -> {
      heap.renew();
      return (T) rows.apply(row);
    };
  }

  /** Adds all rows of a batch. They share the allowance with those before them. */
  void readInto(List<T> records, RecordBatch batch) {
    IntFunction<Object> rows = bind(batch.schema()).inOrder(batch, heap);
    int count = heap.spendOnElements(batch.rowCount());
    for (int row = 0; row < count; row++) {
      records.add((T) rows.apply(row));
    }
  }
}
