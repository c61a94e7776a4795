package io.arrowflux.pipeline;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.DrainLoop;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.util.concurrent.Queues;

/** Takes a source's batches one at a time, for a subclass to hand to {@link Branch}es. */
abstract class Fanout extends DrainLoop implements CoreSubscriber<RecordBatch>, Branch.Trunk {
  private final Queue<RecordBatch> arrived = Queues.<RecordBatch>one().get();
  private final AtomicBoolean requestIsDue = new AtomicBoolean();
  private volatile @Nullable Subscription upstream;
  private volatile @Nullable Throwable sourceError;
  private volatile boolean sourceEnded;
  private volatile boolean stopped;
  private volatile @Nullable Thread asking;
  private volatile boolean answeredAtOnce;

  // Accessed only from the drain loop.
  private boolean awaiting;
  private boolean ended;

  abstract void distribute(RecordBatch batch);

  /** Called once, when no batch will follow. */
  abstract void end(@Nullable Throwable error);

  /**
   * Does the subclass's other pending work on every step of the loop. Returns whether to request
   * another batch.
   */
  abstract boolean tend();

  /** Whether the source had its last batch ready, rather than making us wait for it. */
  final boolean sourceIsReady() {
    return answeredAtOnce;
  }

  /** Cancels the source, and ends the branches with an error. */
  final void stop(Throwable reason) {
    stopped = true;
    Subscription subscription = upstream;
    if (subscription != null) {
      subscription.cancel();
    }
    onError(reason);
  }

  @Override
  public final void onSubscribe(Subscription subscription) {
    upstream = subscription;
    if (stopped) {
      subscription.cancel();
    }
    drain();
  }

  @Override
  public final void onNext(RecordBatch batch) {
    answeredAtOnce = Thread.currentThread().equals(asking);
    if (arrived.offer(Layouts.keepable(batch))) {
      drain();
    } else {
      stop(Exceptions.failWithOverflow());
    }
  }

  @Override
  public final void onError(Throwable error) {
    if (!sourceEnded) {
      sourceError = error;
      onComplete();
    }
  }

  @Override
  public final void onComplete() {
    sourceEnded = true;
    drain();
  }

  @Override
  public final void onChange() {
    drain();
  }

  @Override
  protected final void step() {
    boolean last = sourceEnded; // read first, or the last batch could be missed
    RecordBatch batch = arrived.poll();
    if (batch != null && !ended) {
      awaiting = false;
      distribute(batch);
    }
    if (last && !ended) {
      ended = true;
      end(sourceError);
    }
    if (tend() && !awaiting && !sourceEnded && upstream != null) {
      awaiting = true;
      requestIsDue.set(true);
    }
  }

  @Override
  protected final void afterDrain() {
    if (requestIsDue.get() && requestIsDue.getAndSet(false)) {
      Thread before = asking; // a source may answer within a request that is further up the stack
      asking = Thread.currentThread();
      try {
        Objects.requireNonNull(upstream).request(1);
      } finally {
        asking = Thread.currentThread().equals(before) ? before : null;
      }
    }
  }

  @Override
  protected final void abort(Throwable thrown) {
    sourceError = thrown;
    stop(thrown);
    drain();
  }
}
