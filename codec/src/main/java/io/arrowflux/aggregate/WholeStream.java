package io.arrowflux.aggregate;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Groups;
import io.arrowflux.layout.Layout;
import io.arrowflux.pipeline.Computation;
import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Aggregates all rows of a stream, and gives the results at its end. */
public final class WholeStream implements Computation {
  /**
   * The state is measured after so many rows, so that one large batch cannot overrun its limit by
   * much.
   */
  private static final int ROWS_AT_ONCE = 1 << 16;

  private static final int MANY_KEYS = 4096;
  private static final int ROWS_WORTH_A_THREAD = 1 << 14;

  private final Plan plan;
  private final Schema schema;
  private final KeyedState state;
  private @Nullable RecordBatch next;

  /** Adds the last large batch to the state, while the next one is being grouped. */
  private @Nullable ForkJoinTask<?> adding;

  private long rows;
  private boolean finished;

  public WholeStream(Plan plan) {
    this.plan = plan;
    schema = plan.schemaAfter(List.of());
    state = new KeyedState(plan);
  }

  @Override
  public void accept(RecordBatch batch) {
    plan.source.requireSameFields(batch.schema());
    next = batch;
  }

  @Override
  public void finish() {
    finished = true;
    next = RecordBatch.builder(plan.source).build();
  }

  @Override
  public boolean hasWork() {
    return next != null || (finished && state.hasResults());
  }

  @Override
  public boolean isHeavy() {
    return adding != null
        || (next == null ? state.keyCount() >= MANY_KEYS : Computation.isLarge(next));
  }

  @Override
  public void work(Consumer<RecordBatch> out) {
    RecordBatch batch = next;
    if (batch == null) {
      out.accept(state.takeResults(schema));
      return;
    }
    int count = Math.min(ROWS_AT_ONCE, batch.rowCount());
    next = count == batch.rowCount() ? null : batch.slice(count, batch.rowCount() - count);
    add(batch.slice(0, count));
  }

  private void add(RecordBatch batch) {
    long first = rows;
    rows += batch.rowCount();
    List<Layout> inputs;
    Groups groups;
    try {
      inputs = plan.inputsOf(batch, first);
      groups = state.groupsOf(inputs);
    } finally {
      awaitAdding(); // a failure there is of an earlier row, so it wins
    }
    Runnable step =
        () -> {
          state.add(inputs, groups, batch.rowCount(), row -> first + row, null);
          plan.requireWithinLimit(state.bytes(), state.keyCount());
        };
    if (batch.rowCount() >= ROWS_WORTH_A_THREAD && groups != null) {
      adding = ForkJoinTask.adapt(step).fork();
    } else {
      step.run();
    }
  }

  /** If no thread has begun the task, this one does it. */
  private void awaitAdding() {
    ForkJoinTask<?> task = adding;
    adding = null;
    if (task != null) {
      var unused = task.join();
    }
  }
}
