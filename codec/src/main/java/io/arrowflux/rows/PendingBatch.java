package io.arrowflux.rows;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Gathering;
import java.util.ArrayList;
import java.util.List;

/** The records gathered for the next batch. */
final class PendingBatch implements Gathering.Group<Object, RecordBatch> {
  private final Binding binding;
  private final Binding.Writer writer;
  private final int maxRows;
  private final long maxBytes;

  /** Kept because a record that fails half way spoils the builder for those before it. */
  private final List<Object> records = new ArrayList<>();

  private final BatchBuilder builder;
  private boolean spoilt;
  private long bytes;

  PendingBatch(Binding binding, int maxRows, long maxBytes) {
    this.binding = binding;
    writer = binding.writer();
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    builder = RecordBatch.builder(binding.schema());
  }

  @Override
  public boolean add(Object record) {
    spoilt = true;
    bytes += writer.append(builder, record);
    spoilt = false;
    records.add(record);
    return records.size() >= maxRows || bytes >= maxBytes;
  }

  @Override
  public RecordBatch finish() {
    return spoilt ? binding.toBatch(records) : builder.build();
  }
}
