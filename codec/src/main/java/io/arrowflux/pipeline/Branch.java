package io.arrowflux.pipeline;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.DrainLoop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;

/** One of several subscribers that share a source, and the batches that wait for it. */
final class Branch extends DrainLoop implements Subscription {
  /** About what a batch's objects take for each column, so that tiny ones count too. */
  private static final int BYTES_PER_COLUMN = 128;

  /** What shares the source out. Any thread may tell it these things. */
  interface Trunk {
    default void onBytes(long change) {}

    /** The branch has asked for more, taken some, or gone. */
    void onChange();
  }

  private record Waiting(RecordBatch batch, long bytes) {}

  private final Trunk trunk;
  private final Queue<Waiting> queue = new ArrayDeque<>(1);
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

  static long sizeOf(RecordBatch batch) {
    return batch.byteSize() + (1L + batch.schema().fields().size()) * BYTES_PER_COLUMN;
  }

  void attach(CoreSubscriber<? super RecordBatch> actual) {
    actual.onSubscribe(this);
    subscriber = actual;
    drain();
  }

  void offer(RecordBatch batch, long size) {
    synchronized (this) {
      if (!gone && !ended) {
        queue.add(new Waiting(batch, size));
        count(size);
      }
    }
    drain();
  }

  /** Drops the oldest batches until at most so many bytes wait. The next that goes says so. */
  synchronized void skipTo(long mostBytes) {
    while (bytes > mostBytes && !queue.isEmpty()) {
      Waiting dropped = queue.remove();
      skippedRows += dropped.batch.rowCount();
      count(-dropped.bytes);
    }
  }

  /** Ends it after the batches that wait. */
  void end(@Nullable Throwable failure) {
    if (!ended) {
      error = failure;
      ended = true;
      drain();
    }
  }

  /** Ends it now, without them. */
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
            next.batch.metadata().with(Broadcasting.SKIPPED_ROWS, Long.toString(skipped)));
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only under the lock
  private void count(long change) {
    bytes += change;
    trunk.onBytes(change);
  }
}
