package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.Stage;
import io.arrowflux.flux.StageOperator;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.MemoryGate;
import java.time.Duration;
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
  private final IntFunction<Draft> drafts;

  private final MemoryAccount account;
  private final Alarm alarm;
  private @Nullable Draft draft;
  private long openedAt;
  private int lastRows;
  private long charged;
  private boolean started;
  private boolean ended;

  private RowBatcher(IntFunction<Draft> drafts, Duration maxWait, MemoryAccount account) {
    this.drafts = drafts;
    this.account = account;
    alarm = new Alarm(maxWait, account.retry());
  }

  /** The waiting rows are charged to the {@link MemoryGate} in the context, if there is one. */
  public static <T> Flux<RecordBatch> batch(
      Flux<T> rows, IntFunction<Draft> drafts, Duration maxWait) {
    return Flux.deferContextual(
        context -> {
          MemoryGate gate =
              context.<MemoryGate>getOrEmpty(MemoryGate.class).orElse(MemoryGate.NONE);
          return new StageOperator<T, RecordBatch>(
              rows, wake -> new RowBatcher<T>(drafts, maxWait, new MemoryAccount(gate, wake)));
        });
  }

  @Override
  public void accept(T row) {
    Draft opened = drafts.apply(lastRows);
    opened.add(new Object[] {row}, 0, 1);
    draft = opened;
    openedAt = alarm.now();
  }

  @Override
  public int accept(Object[] rows, int from, int count) {
    return draft == null ? Stage.super.accept(rows, from, count) : draft.add(rows, from, count);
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
    Draft open = draft;
    if (open == null) {
      return null;
    }
    if (!wanted || !(isFull() || ended || alarm.isDue(openedAt))) {
      chargeFor(open.bytes());
      return null;
    }
    dropDraft();
    RecordBatch batch = open.finish();
    lastRows = batch.rowCount();
    return batch;
  }

  @Override
  public boolean isBusy() {
    return draft != null;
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
    return runLength() == 0;
  }

  @Override
  public int runLength() {
    return draft == null ? 1 : draft.runLength();
  }

  @Override
  public void close() {
    alarm.close();
    dropDraft();
  }

  private void dropDraft() {
    draft = null;
    chargeFor(0);
  }

  private void chargeFor(long bytes) {
    account.adjust(bytes - charged);
    charged = bytes;
  }
}
