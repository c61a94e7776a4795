package io.arrowflux.flux;

import io.arrowflux.column.RecordBatch;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Turns each batch into one item per row, asked for only when the one before has gone out. */
public final class RowEmitter<T> implements Stage<RecordBatch, T> {
  private final Function<RecordBatch, IntFunction<T>> opener;
  private @Nullable IntFunction<T> items;
  private int row;
  private int rowCount;

  private RowEmitter(Function<RecordBatch, IntFunction<T>> opener) {
    this.opener = opener;
  }

  /** Each subscription gets its own function, from a batch to the item at each position. */
  public static <T> Flux<T> emit(
      Publisher<RecordBatch> batches, Supplier<Function<RecordBatch, IntFunction<T>>> openers) {
    return new StageOperator<RecordBatch, T>(batches, wake -> new RowEmitter<>(openers.get()));
  }

  @Override
  public void accept(RecordBatch batch) {
    items = opener.apply(batch);
    row = 0;
    rowCount = batch.rowCount();
  }

  @Override
  public @Nullable T poll(boolean wanted) {
    if (items != null && row < rowCount) {
      return items.apply(row++);
    }
    items = null;
    return null;
  }
}
