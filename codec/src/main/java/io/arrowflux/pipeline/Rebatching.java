package io.arrowflux.pipeline;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Pace;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.schema.Schema;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Regroups rows into batches of a given size, or of what has come within a given time. */
public final class Rebatching implements Stage<RecordBatch, RecordBatch> {
  private record Held(RecordBatch batch, long arrivedAt) {}

  private record Piece(RecordBatch batch, long arrivedAt, long bytes) {}

  private final int maxRows;
  private final long maxBytes;
  private final @Nullable Alarm alarm;

  /** Rows that are not yet known to fit the next batch. */
  private final Deque<Held> waiting = new ArrayDeque<>();

  /** The slices that the next batch joins. */
  private final Deque<Piece> pieces = new ArrayDeque<>();

  private int rows;
  private long bytes;
  private @Nullable Schema schema;
  private boolean ended;

  private Rebatching(int maxRows, long maxBytes, @Nullable Duration maxWait, Runnable wake) {
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
    alarm = maxWait == null ? null : new Alarm(maxWait, wake);
  }

  public static Flux<RecordBatch> rebatch(
      Publisher<RecordBatch> batches, int maxRows, long maxBytes, @Nullable Duration maxWait) {
    return new StageOperator<RecordBatch, RecordBatch>(
        Pace.ofContext(Flux.from(batches)),
        wake -> new Rebatching(maxRows, maxBytes, maxWait, wake));
  }

  @Override
  public void accept(RecordBatch batch) {
    if (batch.rowCount() > 0) {
      waiting.add(new Held(batch, alarm == null ? 0 : alarm.now()));
    }
  }

  @Override
  public void finish() {
    ended = true;
  }

  @Override
  public void fail() {
    ended = true;
  }

  @Override
  public @Nullable RecordBatch poll(boolean wanted) {
    boolean full = fill();
    if (pieces.isEmpty()) {
      return null;
    }
    return full || ended || (alarm != null && alarm.isDue(pieces.element().arrivedAt))
        ? join()
        : null;
  }

  @Override
  public void close() {
    if (alarm != null) {
      alarm.close();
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
      int count =
          Math.max(pieces.isEmpty() ? 1 : 0, rowsThatFit(batch, maxRows - rows, maxBytes - bytes));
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
    pieces.addLast(counted(held.batch.slice(0, count), held.arrivedAt));
    if (count < held.batch.rowCount()) {
      waiting.addFirst(
          new Held(held.batch.slice(count, held.batch.rowCount() - count), held.arrivedAt));
    }
  }

  private Piece counted(RecordBatch batch, long arrivedAt) {
    var piece = new Piece(batch, arrivedAt, maxBytes == Long.MAX_VALUE ? 0 : batch.byteSize());
    rows += batch.rowCount();
    bytes += piece.bytes;
    return piece;
  }

  /** Doubles, then bisects, so that it never measures far more rows than fit. */
  private int rowsThatFit(RecordBatch batch, int rowsLeft, long bytesLeft) {
    int most = Math.min(batch.rowCount(), rowsLeft);
    if (maxBytes == Long.MAX_VALUE) {
      return most;
    }
    int fitting = 0;
    int tried = Math.min(most, 64);
    while (batch.slice(0, tried).byteSize() <= bytesLeft) {
      if (tried == most) {
        return most;
      }
      fitting = tried;
      tried = (int) Math.min(most, 2L * tried);
    }
    while (tried - fitting > 1) {
      int middle = (fitting + tried) >>> 1;
      if (batch.slice(0, middle).byteSize() <= bytesLeft) {
        fitting = middle;
      } else {
        tried = middle;
      }
    }
    return fitting;
  }

  /** Joins as many pieces as the types can hold. The others stay for the next batch. */
  private RecordBatch join() {
    RecordBatch joined = pieces.size() == 1 ? pieces.element().batch : concatWhatFits();
    Piece last;
    int rowsAfter = rows - joined.rowCount();
    do {
      last = pieces.remove();
      rows -= last.batch.rowCount();
      bytes -= last.bytes;
    } while (rows > rowsAfter);
    if (maxBytes == Long.MAX_VALUE || joined.rowCount() == 1 || joined.byteSize() <= maxBytes) {
      return joined;
    }
    // One null gives the rows of all pieces a validity bitmap, so the whole can exceed its parts.
    int count = Math.max(1, rowsThatFit(joined, maxRows, maxBytes));
    pieces.addFirst(counted(joined.slice(count, joined.rowCount() - count), last.arrivedAt));
    return joined.slice(0, count);
  }

  private RecordBatch concatWhatFits() {
    try {
      return RecordBatch.concat(pieces.stream().map(Piece::batch).toList());
    } catch (ArrowException tooMuch) {
      return concatUntilOneFails();
    }
  }

  private RecordBatch concatUntilOneFails() {
    BatchBuilder builder = RecordBatch.builder(pieces.element().batch.schema());
    List<RecordBatch> added = new ArrayList<>();
    for (Piece piece : pieces) {
      try {
        builder.addRows(piece.batch);
      } catch (ArrowException doesNotFit) {
        return added.isEmpty() ? piece.batch : RecordBatch.concat(added);
      }
      added.add(piece.batch);
    }
    return builder.build();
  }
}
