package io.arrowflux.pipeline;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.DrainLoop;
import io.arrowflux.layout.DictionaryLayout;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;

/** One of several subscribers that share a source, and the batches that wait for it. */
final class Branch extends DrainLoop implements Subscription {
  /**
   * The operator that distributes the source's batches to the branches. Its methods may be called
   * from any thread.
   */
  interface Trunk {
    default void onBytes(long change) {}

    /** The branch has requested more, consumed a batch, or closed. */
    void onChange();
  }

  private record Waiting(RecordBatch batch, long bytes) {}

  private final Trunk trunk;
  private final Queue<Waiting> queue = new ArrayDeque<>(1);
  private final DictionaryTally tally = new DictionaryTally();
  private final AtomicLong requested = new AtomicLong();
  private volatile @Nullable CoreSubscriber<? super RecordBatch> subscriber;
  private volatile long bytes;
  private volatile boolean gone;
  private volatile boolean ended;
  private volatile @Nullable Throwable error;
  private long skippedRows;

  Branch(Trunk trunk) {
    this.trunk = trunk;
  }

  /** A batch that is measured once for all branches. */
  record Measured(RecordBatch batch, long ownBytes, List<DictionaryLayout> dictionaries) {
    static Measured of(RecordBatch batch) {
      long objects = Layouts.objectBytes(batch);
      return new Measured(
          batch, DictionaryTally.ownBytes(batch) + objects, DictionaryTally.dictionariesOf(batch));
    }
  }

  /**
   * What a batch would add to this branch. A dictionary counts with the first batch that has it.
   */
  long sizeOf(Measured next) {
    return next.ownBytes + tally.addedBytes(next.dictionaries);
  }

  void attach(CoreSubscriber<? super RecordBatch> actual) {
    actual.onSubscribe(this);
    subscriber = actual;
    drain();
  }

  /** Called by one thread at a time. */
  void offer(Measured next) {
    long size = sizeOf(next);
    tally.note(next.dictionaries);
    synchronized (this) {
      if (!gone && !ended) {
        queue.add(new Waiting(next.batch, size));
        count(size);
      }
    }
    drain();
  }

  /**
   * Drops the oldest batches until at most {@code mostBytes} are queued. The next batch delivered
   * reports the skipped rows in its metadata.
   */
  synchronized void skipTo(long mostBytes) {
    while (bytes > mostBytes && !queue.isEmpty()) {
      Waiting dropped = queue.remove();
      skippedRows += dropped.batch.rowCount() + skippedBefore(dropped.batch);
      count(-dropped.bytes);
    }
  }

  /**
   * Records the rows that were emitted before this branch joined. Its first batch reports them as
   * skipped.
   */
  synchronized void missed(long rows) {
    skippedRows += rows;
  }

  /** Terminates the branch after its queued batches are delivered. */
  void end(@Nullable Throwable failure) {
    if (!ended) {
      error = failure;
      ended = true;
      drain();
    }
  }

  /** Fails the branch at once, and drops its queued batches. */
  void fail(Throwable failure) {
    error = failure;
    ended = true;
    skipTo(0);
    drain();
  }

  long bytes() {
    return bytes;
  }

  boolean isHungry() {
    return bytes == 0 && requested.get() > 0 && isOpen();
  }

  boolean isOpen() {
    return !gone && !ended;
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      requested.accumulateAndGet(count, Operators::addCap);
      drain();
    }
  }

  @Override
  public void cancel() {
    gone = true;
    boolean heldUpOthers = bytes > 0;
    skipTo(0);
    if (heldUpOthers) { // a source that is always ready would keep this thread from cancelling them
      var unused = Schedulers.boundedElastic().schedule(trunk::onChange);
    } else {
      trunk.onChange();
    }
  }

  @Override
  protected void step() {
    CoreSubscriber<? super RecordBatch> actual = subscriber;
    while (actual != null && !gone) {
      boolean last = ended; // read first, or the last batch could be missed
      RecordBatch batch = requested.get() > 0 ? poll() : null;
      if (batch != null) {
        requested.decrementAndGet();
        actual.onNext(batch);
      } else if (last && bytes == 0) {
        terminate(error);
      } else {
        return;
      }
    }
  }

  @Override
  protected void afterDrain() {
    trunk.onChange();
  }

  @Override
  protected void abort(Throwable thrown) {
    terminate(thrown);
  }

  private void terminate(@Nullable Throwable failure) {
    CoreSubscriber<? super RecordBatch> actual = gone ? null : subscriber;
    cancel();
    if (actual != null && failure == null) {
      actual.onComplete();
    } else if (actual != null) {
      actual.onError(failure);
    }
  }

  private synchronized @Nullable RecordBatch poll() {
    Waiting next = queue.poll();
    if (next == null) {
      return null;
    }
    count(-next.bytes);
    long skipped = skippedRows;
    skippedRows = 0;
    return skipped == 0
        ? next.batch
        : next.batch.withMetadata(
            next.batch
                .metadata()
                .with(
                    Broadcasting.SKIPPED_ROWS, Long.toString(skipped + skippedBefore(next.batch))));
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only under the lock
  private void count(long change) {
    bytes += change;
    trunk.onBytes(change);
  }

  /** The skipped-row count that an upstream broadcast has already recorded in this batch. */
  private static long skippedBefore(RecordBatch batch) {
    return batch
        .metadata()
        .get(Broadcasting.SKIPPED_ROWS)
        .filter(rows -> rows.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .orElse(0L);
  }
}
