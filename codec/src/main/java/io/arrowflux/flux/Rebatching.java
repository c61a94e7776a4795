package io.arrowflux.flux;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compression.Work;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Regroups rows into batches of a given size, or of what has come within a given time. */
public final class Rebatching implements Stage<RecordBatch, RecordBatch> {
  private record Held(RecordBatch batch, long arrivedAt) {}

  private final int maxRows;
  private final long maxBytes;
  private final @Nullable Duration maxWait;
  private final Scheduler timer;
  private final Runnable wake;

  /** Rows that are not yet known to fit the next batch. */
  private final Deque<Held> waiting = new ArrayDeque<>();

  /** The slices that the next batch joins. */
  private final List<Held> pieces = new ArrayList<>();

  private int rows;
  private long bytes;
  private @Nullable Schema schema;
  private boolean ended;
  private @Nullable Alarm alarm;

  private Rebatching(int maxRows, long maxBytes, @Nullable Duration maxWait, Runnable wake) {
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    this.maxWait = maxWait;
    this.wake = wake;
    timer = maxWait == null ? Schedulers.immediate() : Schedulers.parallel();
  }

  public static Flux<RecordBatch> rebatch(
      Publisher<RecordBatch> batches, int maxRows, long maxBytes, @Nullable Duration maxWait) {
    return new StageOperator<RecordBatch, RecordBatch>(
        batches, Schedulers::immediate, wake -> new Rebatching(maxRows, maxBytes, maxWait, wake));
  }

  @Override
  public @Nullable Work accept(RecordBatch batch) {
    if (batch.rowCount() > 0) {
      waiting.add(new Held(batch, maxWait == null ? 0 : now()));
    }
    return null;
  }

  @Override
  public @Nullable Work finish() {
    ended = true;
    return null;
  }

  @Override
  public void fail() {
    ended = true;
  }

  @Override
  public @Nullable RecordBatch poll() {
    boolean full = fill();
    if (pieces.isEmpty()) {
      return null;
    }
    if (full || ended || (alarm != null && alarm.rang)) {
      return join();
    }
    if (maxWait != null && alarm == null) {
      alarm = new Alarm(maxWait.toNanos() - (now() - pieces.get(0).arrivedAt));
    }
    return null;
  }

  @Override
  public void close() {
    if (alarm != null) {
      alarm.task.dispose();
      alarm = null;
    }
  }

  /** Moves waiting rows into the next batch. Returns whether it can take no more. */
  private boolean fill() {
    while (rows < maxRows && bytes < maxBytes) {
      Held next = waiting.peek();
      if (next == null) {
        return false;
      }
      RecordBatch batch = next.batch;
      if (schema != null && !schema.fields().equals(batch.schema().fields())) {
        if (!pieces.isEmpty()) {
          return true; // the rows so far go out before the error
        }
        schema.requireSameFields(batch.schema());
      }
      schema = batch.schema();
      int count = Math.max(pieces.isEmpty() ? 1 : 0, rowsThatFit(batch));
      if (count > 0) {
        take(waiting.remove(), count);
      }
      if (count < batch.rowCount()) {
        return true;
      }
    }
    return true;
  }

  private void take(Held held, int count) {
    RecordBatch piece = held.batch.slice(0, count);
    pieces.add(new Held(piece, held.arrivedAt));
    rows += count;
    bytes += maxBytes == Long.MAX_VALUE ? 0 : piece.byteSize();
    if (count < held.batch.rowCount()) {
      waiting.addFirst(
          new Held(held.batch.slice(count, held.batch.rowCount() - count), held.arrivedAt));
    }
  }

  /** Doubles, then bisects, so that it never measures far more rows than fit. */
  private int rowsThatFit(RecordBatch batch) {
    int most = Math.min(batch.rowCount(), maxRows - rows);
    if (maxBytes == Long.MAX_VALUE) {
      return most;
    }
    int fitting = 0;
    int tried = Math.min(most, 64);
    while (fits(batch, tried)) {
      if (tried == most) {
        return most;
      }
      fitting = tried;
      tried = (int) Math.min(most, 2L * tried);
    }
    while (tried - fitting > 1) {
      int middle = (fitting + tried) >>> 1;
      if (fits(batch, middle)) {
        fitting = middle;
      } else {
        tried = middle;
      }
    }
    return fitting;
  }

  private boolean fits(RecordBatch batch, int count) {
    return batch.slice(0, count).byteSize() <= maxBytes - bytes;
  }

  /** Joins as many pieces as the types can hold, and puts the others back. */
  private RecordBatch join() {
    close();
    List<RecordBatch> batches = pieces.stream().map(Held::batch).toList();
    int count = 0;
    RecordBatch joined = batches.get(0);
    if (batches.size() > 1) {
      BatchBuilder builder = RecordBatch.builder(joined.schema());
      try {
        for (; count < batches.size(); count++) {
          builder.addRows(batches.get(count));
        }
        Metadata metadata = joined.metadata();
        joined =
            builder
                .build()
                .withMetadata(
                    batches.stream().allMatch(batch -> batch.metadata().equals(metadata))
                        ? metadata
                        : Metadata.EMPTY);
      } catch (ArrowException doesNotFit) {
        joined = RecordBatch.concat(batches.subList(0, Math.max(1, count)));
      }
    }
    for (int i = pieces.size() - 1; i >= Math.max(1, count); i--) {
      waiting.addFirst(pieces.get(i));
    }
    pieces.clear();
    rows = 0;
    bytes = 0;
    return joined;
  }

  private long now() {
    return timer.now(java.util.concurrent.TimeUnit.NANOSECONDS);
  }

  /** One per batch, so that a late one cannot end the batch after its own. */
  private final class Alarm {
    final Disposable task;
    volatile boolean rang;

    Alarm(long delayNanos) {
      task =
          timer.schedule(
              this::ring, Math.max(0, delayNanos), java.util.concurrent.TimeUnit.NANOSECONDS);
    }

    private void ring() {
      rang = true;
      wake.run();
    }
  }
}
