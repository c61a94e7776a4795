package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * Turns each batch into one item per row. Items are created in runs, and the next run only after
 * the previous one has been emitted.
 */
public final class RowEmitter<T> implements Stage<RecordBatch, T> {
  private static final Object[] NONE = {};

  private final Function<RecordBatch, IntFunction<Object[]>> opener;
  private @Nullable IntFunction<Object[]> runs;
  private int rowsMade;
  private int rowCount;
  private Object[] run = NONE;
  private int next;

  private RowEmitter(Function<RecordBatch, IntFunction<Object[]>> opener) {
    this.opener = opener;
  }

  /** Each subscription gets its own function, from a batch to the run that starts at a row. */
  public static <T> Flux<T> emit(
      Publisher<RecordBatch> batches,
      Supplier<Function<RecordBatch, IntFunction<Object[]>>> openers) {
    return new StageOperator<RecordBatch, T>(batches, wake -> new RowEmitter<>(openers.get()));
  }

  @Override
  public void accept(RecordBatch batch) {
    runs = opener.apply(batch);
    rowsMade = 0;
    rowCount = batch.rowCount();
  }

  @Override
  public @Nullable T poll(boolean wanted) {
    if (next == run.length) {
      runs = rowsMade < rowCount ? runs : null;
      run = runs == null ? NONE : runs.apply(rowsMade);
      rowsMade += run.length;
      next = 0;
    }
    return pollReady();
  }

  @Override
  @SuppressWarnings("unchecked") // the runs hold no other class
  public @Nullable T pollReady() {
    return next < run.length ? (T) run[next++] : null;
  }
}
