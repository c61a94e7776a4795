package io.arrowflux.rows;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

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

    /** Null if rows must be appended as they come. */
    default @Nullable RunWriter ofRuns() {
      return null;
    }
  }

  interface Readers {
    Reader bind(Schema found);
  }

  interface Reader {
    Object read(Object columns, int row, HeapAllowance heap);

    /** The same for a whole batch, whose rows must be asked for in order. */
    default IntFunction<Object> inOrder(RecordBatch batch, HeapAllowance heap) {
      return row -> read(batch, row, heap);
    }
  }
}
