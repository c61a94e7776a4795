package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.MemoryGate;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * Gathers rows into batches, each of which ends when it is full or has waited long enough. A batch
 * that has not been requested yet keeps filling, so slow consumers get larger batches.
 */
public final class RowBatcher<T> implements Stage<T, RecordBatch> {
  private static final int PREFETCH = 256;

  /** A batch in the making. */
  public interface Draft {
    /** Adds rows until it is full, and returns how many. If it throws, the earlier ones count. */
    int add(Object[] rows, int from, int count);

    /** The preferred number of rows for one call to {@link #add}, or 0 if the batch is full. */
    int runLength();

    /** About what the rows take. */
    long bytes();

    RecordBatch finish();
  }

  /** Makes a draft, given how many rows the one before had. */
  private final IntFunction<Draft> newDraft;

  private final boolean rowsMayChange;
  private final MemoryAccount account;
  private final Alarm alarm;

  /**
   * Guarded by this. All but the last are full. There are several only if rows are written as they
   * arrive, and then those after the first hold no more than the prefetched rows.
   */
  private final Deque<Opened> drafts = new ArrayDeque<>();

  private volatile int runLength = 1;
  private volatile int lastRows;
  private long charged;
  private boolean started;
  private boolean ended;

  private record Opened(Draft draft, long at) {}

  private RowBatcher(
      IntFunction<Draft> newDraft, boolean rowsMayChange, Duration maxWait, MemoryAccount account) {
    this.newDraft = newDraft;
    this.rowsMayChange = rowsMayChange;
    this.account = account;
    alarm = new Alarm(maxWait, account.retry());
  }

  /**
   * The waiting rows are charged to the {@link MemoryGate} in the context, if there is one.
   *
   * @param rowsMayChange whether each row must be written before its source goes on
   */
  public static <T> Flux<RecordBatch> batch(
      Flux<T> rows, IntFunction<Draft> newDraft, boolean rowsMayChange, Duration maxWait) {
    return Flux.deferContextual(
        context -> {
          MemoryGate gate =
              context.<MemoryGate>getOrEmpty(MemoryGate.class).orElse(MemoryGate.NONE);
          return new StageOperator<T, RecordBatch>(
              rows,
              wake ->
                  new RowBatcher<T>(
                      newDraft, rowsMayChange, maxWait, new MemoryAccount(gate, wake)));
        });
  }

  @Override
  public @Nullable Consumer<T> onArrival() {
    return rowsMayChange ? row -> write(new Object[] {row}, 0, 1) : null;
  }

  @Override
  public void accept(T row) {
    accept(new Object[] {row}, 0, 1);
  }

  @Override
  public int accept(Object[] rows, int from, int count) {
    return rowsMayChange ? count : write(rows, from, count);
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
    started |= wanted;
    Draft ready = null;
    long waitingBytes = 0;
    synchronized (this) {
      Opened first = drafts.peekFirst();
      if (first != null && wanted && (isFull() || ended || alarm.isDue(first.at()))) {
        ready = drafts.removeFirst().draft();
        noteRunLength();
      }
      for (Opened waiting : drafts) {
        waitingBytes += waiting.draft().bytes();
      }
    }
    chargeFor(waitingBytes);
    if (ready == null) {
      return null;
    }
    RecordBatch batch = ready.finish();
    lastRows = batch.rowCount();
    return batch;
  }

  @Override
  public synchronized boolean isBusy() {
    return !drafts.isEmpty();
  }

  @Override
  public boolean hasRoom(boolean wanted) {
    return started;
  }

  @Override
  public int prefetch() {
    return PREFETCH;
  }

  @Override
  public boolean isFull() {
    return runLength == 0;
  }

  @Override
  public int runLength() {
    return runLength;
  }

  @Override
  public void close() {
    alarm.close();
    synchronized (this) {
      drafts.clear();
    }
    chargeFor(0);
  }

  private synchronized int write(Object[] rows, int from, int count) {
    try {
      Opened last = drafts.peekLast();
      if (last != null && last.draft().runLength() > 0) {
        return last.draft().add(rows, from, count);
      }
      // Memory that is reserved is not charged, so only one draft reserves any.
      Draft draft = newDraft.apply(last == null ? lastRows : 0);
      draft.add(rows, from, 1);
      drafts.add(new Opened(draft, alarm.now()));
      return 1;
    } finally {
      noteRunLength();
    }
  }

  private void noteRunLength() {
    Opened first = drafts.peekFirst();
    runLength = first == null ? 1 : first.draft().runLength();
  }

  private void chargeFor(long bytes) {
    account.adjust(bytes - charged);
    charged = bytes;
  }
}
