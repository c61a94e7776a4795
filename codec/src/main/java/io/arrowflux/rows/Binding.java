package io.arrowflux.rows;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.Objects;

/** What a row is in Java, and how it becomes a batch's row and back. */
interface Binding {
  Schema schema();

  Writer writer();

  /**
   * Gives the reader for each schema.
   *
   * @throws IllegalArgumentException if no schema could be read
   */
  Readers readers();

  interface Writer {
    /** Returns about how many bytes the row took. */
    long append(Object builders, Object row);
  }

  interface Readers {
    Reader bind(Schema found);
  }

  interface Reader {
    Object read(Object columns, int row, HeapAllowance heap);
  }

  default RecordBatch toBatch(Iterable<?> rows) {
    BatchBuilder batch = RecordBatch.builder(schema());
    Writer writer = writer();
    for (Object row : rows) {
      writer.append(batch, Objects.requireNonNull(row, "a record is null"));
    }
    return batch.build();
  }
}
