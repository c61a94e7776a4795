package io.arrowflux;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Conform;
import io.arrowflux.schema.Schema;
import java.math.RoundingMode;
import java.util.function.UnaryOperator;

/** Conforms one subscription's batches. It plans again only when their schema changes. */
final class Conforming implements UnaryOperator<RecordBatch> {
  private final Schema target;
  private final RoundingMode rounding;
  private Schema source;
  private Conform plan;
  private long rows;

  Conforming(Schema source, Schema target, RoundingMode rounding) {
    this.rounding = rounding;
    this.source = source;
    this.target = target;
    plan = new Conform(source, target, rounding);
  }

  @Override
  public RecordBatch apply(RecordBatch batch) {
    if (!batch.schema().fields().equals(source.fields())) {
      source = batch.schema();
      plan = new Conform(source, target, rounding);
    }
    rows += batch.rowCount();
    return Layouts.batch(
        target,
        batch.rowCount(),
        batch.metadata(),
        plan.apply(i -> Layouts.of(batch, i), batch.rowCount(), rows - batch.rowCount()));
  }
}
