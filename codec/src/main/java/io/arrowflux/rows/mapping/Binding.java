package io.arrowflux.rows.mapping;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What a row is in Java, and how it becomes a batch's row and back. */
public interface Binding {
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

    /**
     * The writer that appends many rows at once. Null if rows must be appended one by one as they
     * come.
     */
    default @Nullable RunWriter ofRuns() {
      return null;
    }
  }

  interface Readers {
    Reader bind(Schema found);
  }

  interface Reader {
    Object read(Object columns, int row, HeapAllowance heap);

    /**
     * A function that takes the index of the first unread row, and returns that row and perhaps
     * some following ones.
     */
    default IntFunction<Object[]> inRuns(RecordBatch batch, HeapAllowance heap) {
      return row -> new Object[] {read(batch, row, heap)};
    }
  }
}
