package io.arrowflux;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.internal.ColumnAccess;
import io.arrowflux.schema.Schema;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Conforms one subscription's batches. It plans again only when their schema changes. */
final class Conforming implements UnaryOperator<RecordBatch> {
  private final Schema target;
  private Schema source;
  private BiFunction<RecordBatch, Long, RecordBatch> plan;
  private long rows;

  Conforming(Schema source, Schema target) {
    this.source = source;
    this.target = target;
    plan = ColumnAccess.get().conformer(source, target);
  }

  @Override
  public RecordBatch apply(RecordBatch batch) {
    if (!batch.schema().fields().equals(source.fields())) {
      source = batch.schema();
      plan = ColumnAccess.get().conformer(source, target);
    }
    rows += batch.rowCount();
    return plan.apply(batch, rows - batch.rowCount());
  }
}
