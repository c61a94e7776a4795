package io.arrowflux.pipeline;

import io.arrowflux.column.Column;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.expression.Node;
import io.arrowflux.schema.Schema;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression on each batch of a stream. Its errors count rows from the stream's start.
 */
public final class Evaluating implements Computation {
  private final Schema schema;
  private final Node expression;
  private final BiFunction<RecordBatch, Column, @Nullable RecordBatch> use;
  private @Nullable RecordBatch next;
  private long rows;

  public Evaluating(
      Schema schema, Node expression, BiFunction<RecordBatch, Column, @Nullable RecordBatch> use) {
    this.schema = schema;
    this.expression = expression;
    this.use = use;
  }

  @Override
  public void accept(RecordBatch batch) {
    schema.requireSameFields(batch.schema());
    next = batch;
  }

  @Override
  public boolean hasWork() {
    return next != null;
  }

  @Override
  public boolean isHeavy() {
    return next != null && Computation.isLarge(next);
  }

  @Override
  public void work(Consumer<RecordBatch> out) {
    RecordBatch batch = Objects.requireNonNull(next);
    next = null;
    RecordBatch result =
        use.apply(
            batch,
            Layouts.column(expression.evaluate(i -> Layouts.of(batch, i), batch.rowCount(), rows)));
    rows += batch.rowCount();
    if (result != null) {
      out.accept(result);
    }
  }
}
