package io.arrowflux.rows;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.internal.ColumnAccess;
import io.arrowflux.flux.RowBatcher;

/** The records gathered for the next batch. */
final class PendingBatch implements RowBatcher.Draft<Object> {
  private final Binding.Writer writer;
  private final int maxRows;
  private final long maxBytes;
  private final BatchBuilder builder;
  private int rows;
  private long bytes;

  PendingBatch(Binding binding, int maxRows, long maxBytes, int likelyRows) {
    writer = binding.writer();
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    builder = RecordBatch.builder(binding.schema()).reserve(likelyRows);
  }

  @Override
  public boolean add(Object record) {
    try {
      bytes += writer.append(builder, record);
    } catch (RuntimeException | Error e) {
      ColumnAccess.get().truncate(builder, rows);
      throw e;
    }
    return ++rows >= maxRows || bytes >= maxBytes;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public RecordBatch finish() {
    return builder.build();
  }
}
