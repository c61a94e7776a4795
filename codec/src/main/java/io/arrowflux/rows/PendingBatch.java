package io.arrowflux.rows;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Gathering;
import java.util.ArrayList;
import java.util.List;

/** The records gathered for the next batch. */
final class PendingBatch implements Gathering.Group<Record, RecordBatch> {
  private final Table table;
  private final int maxRows;
  private final long maxBytes;

  /** Kept because a record that fails half way spoils the builder for those before it. */
  private final List<Record> records = new ArrayList<>();

  private final BatchBuilder builder;
  private boolean spoilt;
  private long bytes;

  PendingBatch(Table table, int maxRows, long maxBytes) {
    this.table = table;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    builder = RecordBatch.builder(table.schema());
  }

  @Override
  public boolean add(Record record) {
    spoilt = true;
    bytes += table.append(builder, record);
    spoilt = false;
    records.add(record);
    return records.size() >= maxRows || bytes >= maxBytes;
  }

  @Override
  public RecordBatch finish() {
    return spoilt ? table.toBatch(records) : builder.build();
  }
}
