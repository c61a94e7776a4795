package io.arrowflux.rows.mapping;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One subscription's reading of batches. It binds again only when the schema changes. */
@SuppressWarnings("unchecked") // the binding makes no other class
public final class Cursor<T> {
  private final Binding.Readers readers;
  private final HeapAllowance heap;
  private @Nullable Schema schema;
  private Binding.@Nullable Reader reader;

  public Cursor(Binding.Readers readers, HeapAllowance heap) {
    this.readers = readers;
    this.heap = heap;
  }

  public Binding.Reader bind(Schema found) {
    if (reader == null || !found.equals(schema)) {
      reader = readers.bind(found);
      schema = found;
    }
    return reader;
  }

  /** A batch's records, in runs of rows. The heap allowance is renewed for each run. */
  public IntFunction<Object[]> over(RecordBatch batch) {
    heap.renew();
    IntFunction<Object[]> runs = bind(batch.schema()).inRuns(batch, heap);
    return row -> {
      heap.renew();
      return runs.apply(row);
    };
  }

  /** Adds all rows of a batch. They share the allowance with those before them. */
  public void readInto(List<T> records, RecordBatch batch) {
    IntFunction<Object[]> runs = bind(batch.schema()).inRuns(batch, heap);
    int count = heap.spendOnElements(batch.rowCount());
    for (int row = 0; row < count; ) {
      for (Object record : runs.apply(row)) {
        records.add((T) record);
        row++;
      }
    }
  }
}
