package io.arrowflux.flux;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.concurrent.Queues;
import reactor.util.context.Context;

/**
 * Gathers small items into groups, each of which ends when it is full or has waited long enough. It
 * holds one group and a short queue, and an error never overtakes them.
 *
 * <p>Unlike a {@link StageOperator} it asks for many items at once, since each is little work.
 */
public final class Gathering<T, G> extends DrainLoop implements CoreSubscriber<T>, Subscription {
  private static final int PREFETCH = 128;

  /** A group in the making. */
  public interface Group<T, G> {
    /** Returns whether the group is now full. If it throws, the earlier items still count. */
    boolean add(T item);

    G finish();
  }

  private final CoreSubscriber<? super G> downstream;
  private final Supplier<? extends Group<? super T, G>> groups;
  private final long maxWaitNanos;
  private final Scheduler timer = Schedulers.parallel();
  private final Queue<T> queue = Queues.<T>get(PREFETCH).get();
  private final AtomicLong requested = new AtomicLong();

  /** Room in the queue that upstream has not heard of yet. */
  private final AtomicInteger unannounced = new AtomicInteger(PREFETCH);

  private Subscription upstream = Operators.emptySubscription();
  private volatile boolean started;
  private volatile boolean inputEnded;
  private volatile @Nullable Throwable inputError;
  private volatile boolean cancelled;

  // The loop's own.
  private @Nullable Open open;
  private @Nullable Throwable failure;
  private int taken;
  private boolean terminated;

  private Gathering(
      CoreSubscriber<? super G> downstream,
      Supplier<? extends Group<? super T, G>> groups,
      Duration maxWait) {
    this.downstream = downstream;
    this.groups = groups;
    maxWaitNanos = NANOSECONDS.convert(maxWait);
  }

  public static <T, G> Flux<G> gather(
      Flux<T> items, Supplier<? extends Group<? super T, G>> groups, Duration maxWait) {
    return new FluxOperator<T, G>(items) {
      @Override
      public void subscribe(CoreSubscriber<? super G> downstream) {
        source.subscribe(new Gathering<T, G>(downstream, groups, maxWait));
      }
    };
  }

  @Override
  public Context currentContext() {
    return downstream.currentContext();
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    upstream = subscription;
    downstream.onSubscribe(this);
  }

  @Override
  public void onNext(T item) {
    if (inputEnded) {
      return;
    }
    if (queue.offer(item)) {
      drain();
    } else {
      upstream.cancel();
      onError(Exceptions.failWithOverflow());
    }
  }

  @Override
  public void onError(Throwable error) {
    inputError = error;
    onComplete();
  }

  @Override
  public void onComplete() {
    inputEnded = true;
    drain();
  }

  @Override
  public void request(long count) {
    if (Operators.validate(count)) {
      requested.accumulateAndGet(count, Operators::addCap);
      started = true;
      drain();
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    upstream.cancel();
    drain();
  }

  @Override
  void abort(Throwable thrown) {
    fail(thrown);
    close();
    terminate();
  }

  @Override
  void step() {
    while (!terminated && !cancelled) {
      boolean ended = inputEnded; // read first, or the last item could be missed
      fill();
      boolean exhausted = failure != null || (ended && queue.isEmpty());
      if (open == null && exhausted) {
        terminate();
      } else if (open != null && (exhausted || open.due) && requested.get() > 0) {
        emit(open);
      } else {
        return;
      }
    }
    close();
    queue.clear();
  }

  @Override
  void afterDrain() {
    if (started && unannounced.get() > 0 && !cancelled) {
      int room = unannounced.getAndSet(0);
      if (room > 0) {
        upstream.request(room);
      }
    }
  }

  /** A group that is due but not wanted yet goes on filling: slow consumers get larger groups. */
  private void fill() {
    try {
      T item;
      while (failure == null && (open == null || !open.full) && (item = queue.poll()) != null) {
        add(item);
        if (++taken == PREFETCH / 2) {
          unannounced.addAndGet(taken);
          taken = 0;
        }
      }
    } catch (Throwable e) {
      fail(e);
    }
  }

  private void add(T item) {
    if (open == null) {
      Group<? super T, G> group = groups.get();
      boolean full = group.add(item);
      open = new Open(group);
      if (full) {
        open.markFull();
      } else {
        open.startTimer();
      }
    } else if (open.group.add(item)) {
      open.markFull();
    }
  }

  private void emit(Open ready) {
    close();
    G finished;
    try {
      finished = ready.group.finish();
    } catch (Throwable e) {
      fail(e);
      return;
    }
    requested.decrementAndGet();
    downstream.onNext(finished);
  }

  private void fail(Throwable e) {
    failure = e;
    upstream.cancel();
  }

  private void terminate() {
    terminated = true;
    Throwable error = failure != null ? failure : inputError;
    if (error == null) {
      downstream.onComplete();
    } else {
      downstream.onError(error);
    }
  }

  private void close() {
    if (open != null && open.alarm != null) {
      open.alarm.dispose();
    }
    open = null;
  }

  /** A group of at least one item, with its own timer so that a late one cannot end the next. */
  private final class Open {
    final Group<? super T, G> group;
    boolean full;
    volatile boolean due;
    @Nullable Disposable alarm;

    Open(Group<? super T, G> group) {
      this.group = group;
    }

    void markFull() {
      full = true;
      due = true;
    }

    void startTimer() {
      alarm = timer.schedule(this::ring, maxWaitNanos, NANOSECONDS);
    }

    private void ring() {
      due = true;
      drain();
    }
  }
}
