package io.arrowflux.pipeline;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.compute.Trim;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.Pace;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.layout.Dictionary;
import io.arrowflux.layout.DictionaryLayout;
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
  /** {@code trim} is set if its rows are to take along only the dictionary values that they use. */
  private record Held(RecordBatch batch, long arrivedAt, boolean trim) {}

  private record Piece(RecordBatch batch, long arrivedAt) {}

  private final int maxRows;
  private final long maxBytes;
  private final @Nullable Alarm alarm;

  /** Rows that are not yet known to fit the next batch. */
  private final Deque<Held> waiting = new ArrayDeque<>();

  /** The slices that the next batch joins. */
  private final Deque<Piece> pieces = new ArrayDeque<>();

  private final DictionaryTally ofInputs = new DictionaryTally();
  private final DictionaryTally ofPieces = new DictionaryTally();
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
      waiting.add(new Held(batch, alarm == null ? 0 : alarm.now(), needsTrimming(batch)));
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
          Math.max(pieces.isEmpty() ? 1 : 0, rowsThatFit(next, maxRows - rows, maxBytes - bytes));
      if (count > 0) {
        take(waiting.remove(), count);
      }
      if (count < batch.rowCount()) {
        return true;
      }
    }
    return true;
  }

  /**
   * Whether to trim the batch's dictionaries to the values in use: if one replaces the previous
   * batch's, or if they take more than half the byte limit and so leave little room for rows.
   */
  private boolean needsTrimming(RecordBatch batch) {
    if (maxBytes == Long.MAX_VALUE) {
      return false;
    }
    List<DictionaryLayout> dictionaries = DictionaryTally.dictionariesOf(batch);
    boolean replaced = ofInputs.replacesAny(dictionaries);
    ofInputs.note(dictionaries);
    return replaced
        || (!dictionaries.isEmpty() && Dictionary.bytesIn(Layouts.of(batch)) > maxBytes / 2);
  }

  private void take(Held held, int count) {
    pieces.addLast(counted(first(held, count), held.arrivedAt));
    if (count < held.batch.rowCount()) {
      waiting.addFirst(rest(held, count));
    }
  }

  private static RecordBatch first(Held held, int count) {
    RecordBatch slice = held.batch.slice(0, count);
    return held.trim ? Layouts.map(slice, column -> Trim.all(column, Trim::isUnordered)) : slice;
  }

  private static Held rest(Held held, int count) {
    return new Held(
        held.batch.slice(count, held.batch.rowCount() - count), held.arrivedAt, held.trim);
  }

  private Piece counted(RecordBatch batch, long arrivedAt) {
    long size = 0;
    if (maxBytes != Long.MAX_VALUE) {
      size = sizeOf(batch);
      ofPieces.note(DictionaryTally.dictionariesOf(batch));
    }
    rows += batch.rowCount();
    bytes += size;
    return new Piece(batch, arrivedAt);
  }

  /**
   * The bytes that a piece adds to the next batch. An ordered dictionary cannot be trimmed, so it
   * counts as at most half the byte limit.
   */
  private long sizeOf(RecordBatch piece) {
    List<DictionaryLayout> dictionaries = DictionaryTally.dictionariesOf(piece);
    long added = ofPieces.addedBytes(dictionaries);
    return DictionaryTally.ownBytes(piece)
        + (dictionaries.stream().allMatch(Trim::isUnordered)
            ? added
            : Math.min(added, maxBytes / 2));
  }

  /** Doubles, then bisects, so that it never measures far more rows than fit. */
  private int rowsThatFit(Held held, int rowsLeft, long bytesLeft) {
    int most = Math.min(held.batch.rowCount(), rowsLeft);
    if (maxBytes == Long.MAX_VALUE) {
      return most;
    }
    int fitting = 0;
    int tried = Math.min(most, 64);
    while (sizeOf(first(held, tried)) <= bytesLeft) {
      if (tried == most) {
        return most;
      }
      fitting = tried;
      tried = (int) Math.min(most, 2L * tried);
    }
    while (tried - fitting > 1) {
      int middle = (fitting + tried) >>> 1;
      if (sizeOf(first(held, middle)) <= bytesLeft) {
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
    long arrivedAt = 0;
    for (int left = joined.rowCount(); left > 0; left -= pieces.remove().batch.rowCount()) {
      arrivedAt = pieces.element().arrivedAt;
    }
    while (!pieces.isEmpty()) {
      Piece unused = pieces.removeLast();
      waiting.addFirst(new Held(unused.batch, unused.arrivedAt, false));
    }
    rows = 0;
    bytes = 0;
    ofPieces.note(List.of());
    if (maxBytes == Long.MAX_VALUE || joined.rowCount() == 1 || sizeOf(joined) <= maxBytes) {
      return joined;
    }
    // One null gives the rows of all pieces a validity bitmap, so the whole can exceed its parts.
    var whole = new Held(joined, arrivedAt, Dictionary.bytesIn(Layouts.of(joined)) > maxBytes / 2);
    int count = Math.max(1, rowsThatFit(whole, maxRows, maxBytes));
    if (count < joined.rowCount()) {
      waiting.addFirst(rest(whole, count));
    }
    return first(whole, count);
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
