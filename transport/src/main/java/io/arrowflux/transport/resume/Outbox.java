package io.arrowflux.transport.resume;

import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.DrainLoop;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.ContextView;

/**
 * An upload's rows that are not acknowledged yet. It subscribes to the source once, and asks it for
 * more only while it has room. Each call reads it anew, from the first of those rows.
 */
final class Outbox extends DrainLoop implements Disposable {
  private record Kept(RecordBatch batch, long end, long bytes) {}

  private final long maxBytes;
  private final Feed feed;
  private final Queue<RecordBatch> arrived = new ConcurrentLinkedQueue<>();
  private final AtomicLong acknowledged;
  private final AtomicBoolean requestIsDue = new AtomicBoolean();
  private volatile @Nullable Reader latest;
  private volatile boolean sourceEnded;
  private volatile @Nullable Throwable sourceError;
  private volatile long end;

  // Accessed only inside the drain loop.
  private final Queue<Kept> sent = new ArrayDeque<>();
  private final Queue<Kept> unsent = new ArrayDeque<>();
  private @Nullable Reader reader;
  private long bytes;
  private boolean awaiting;

  Outbox(long firstRow, long maxBytes, Flux<RecordBatch> source, ContextView context) {
    this.maxBytes = maxBytes;
    acknowledged = new AtomicLong(firstRow);
    end = firstRow;
    feed = new Feed(context);
    source.subscribe(feed);
  }

  long acknowledged() {
    return acknowledged.get();
  }

  void acknowledge(long rows) {
    acknowledged.accumulateAndGet(rows, Math::max);
    drain();
  }

  /** Whether the source has completed, and the server has all its rows. */
  boolean isDone() {
    return sourceEnded && sourceError == null && arrived.isEmpty() && acknowledged.get() >= end;
  }

  /** The source's error, once all rows before it are acknowledged. */
  @Nullable Throwable dueError() {
    return arrived.isEmpty() && acknowledged.get() >= end ? sourceError : null;
  }

  /** The rows from a position on, for one call. Any earlier call gets no more. */
  Flux<RecordBatch> from(long row) {
    return new Flux<>() {
      @Override
      public void subscribe(CoreSubscriber<? super RecordBatch> subscriber) {
        var next = new Reader(subscriber, row);
        subscriber.onSubscribe(next);
        latest = next;
        drain();
      }
    };
  }

  @Override
  public void dispose() {
    feed.dispose();
  }

  @Override
  protected void step() {
    boolean last = sourceEnded; // read first, or the last batch could be missed
    takeArrived();
    Reader current = latest;
    if (current != null && !current.equals(reader)) {
      reader = current;
      sent.addAll(unsent);
      unsent.clear();
      unsent.addAll(sent);
      sent.clear();
    }
    while (!sent.isEmpty() && sent.element().end <= acknowledged.get()) {
      bytes -= sent.remove().bytes;
    }
    if (current != null && !current.over) {
      send(current, last);
    }
  }

  @Override
  protected void afterDrain() {
    if (requestIsDue.get() && requestIsDue.getAndSet(false)) {
      feed.askForOne();
    }
  }

  @Override
  protected void abort(Throwable thrown) {
    feed.dispose();
    sourceError = thrown;
    sourceEnded = true;
    drain();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only the loop writes it
  private void takeArrived() {
    for (RecordBatch batch = arrived.peek();
        batch != null;
        arrived.remove(), batch = arrived.peek()) {
      awaiting = false;
      end += batch.rowCount();
      if (batch.rowCount() > 0) {
        var kept = new Kept(batch, end, batch.byteSize() + Layouts.objectBytes(batch));
        unsent.add(kept);
        bytes += kept.bytes;
      }
    }
  }

  private void send(Reader to, boolean last) {
    while (!unsent.isEmpty() && !to.over && to.requested.get() > 0) {
      Kept next = unsent.remove();
      int count = (int) Math.min(next.batch.rowCount(), Math.max(0, next.end - to.row));
      if (count == 0) {
        bytes -= next.bytes;
        continue;
      }
      sent.add(next);
      to.requested.decrementAndGet();
      to.subscriber.onNext(next.batch.slice(next.batch.rowCount() - count, count));
    }
    Throwable error = last ? dueError() : null;
    if (error != null) {
      to.over = true;
      to.subscriber.onError(error);
    } else if (last && sourceError == null && unsent.isEmpty()) {
      to.over = true;
      to.subscriber.onComplete();
    } else if (!last && !awaiting && unsent.isEmpty() && bytes < maxBytes) {
      awaiting = true;
      requestIsDue.set(true);
    }
  }

  private final class Feed extends QuietSubscriber<RecordBatch> {
    private volatile boolean started;
    private final AtomicBoolean askedEarly = new AtomicBoolean();

    Feed(ContextView context) {
      super(context);
    }

    /** A source may hand over its subscription later, on another thread. */
    void askForOne() {
      askedEarly.set(true);
      if (started && askedEarly.getAndSet(false)) {
        request(1);
      }
    }

    @Override
    protected void onStart() {
      started = true;
      if (askedEarly.getAndSet(false)) {
        request(1);
      }
    }

    @Override
    protected void onItem(RecordBatch batch) {
      arrived.add(Layouts.keepable(batch));
      drain();
    }

    @Override
    protected void onEnd(@Nullable Throwable error) {
      sourceError = error;
      sourceEnded = true;
      drain();
    }
  }

  private final class Reader implements Subscription {
    final CoreSubscriber<? super RecordBatch> subscriber;
    final long row;
    final AtomicLong requested = new AtomicLong();
    volatile boolean over;

    Reader(CoreSubscriber<? super RecordBatch> subscriber, long row) {
      this.subscriber = subscriber;
      this.row = row;
    }

    @Override
    public void request(long count) {
      requested.accumulateAndGet(count, Operators::addCap);
      drain();
    }

    @Override
    public void cancel() {
      over = true;
    }
  }
}
