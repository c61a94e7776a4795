package io.arrowflux.rows;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One subscription's reading of batches. It binds again only when the schema changes. */
final class Cursor<T extends Record> {
  private final Class<T> type;
  private final Table table;
  private final Budget budget = new Budget();
  private @Nullable Schema schema;
  private @Nullable RecordReader reader;

  Cursor(Class<T> type, Table table) {
    this.type = type;
    this.table = table;
  }

  /** The record at each position of a batch. */
  IntFunction<T> over(RecordBatch batch) {
    if (reader == null || !batch.schema().equals(schema)) {
      reader = table.bind(batch.schema());
      schema = batch.schema();
    }
    RecordReader bound = reader;
    return row -> {
      budget.renew();
      return type.cast(bound.read(batch, row, budget));
    };
  }
}
