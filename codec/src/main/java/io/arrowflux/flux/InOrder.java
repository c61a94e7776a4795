package io.arrowflux.flux;

import io.arrowflux.work.Work;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;

/**
 * Applies a long computation to several items at once, off the caller's thread, and keeps their
 * order. A failure comes after the results before it.
 */
public final class InOrder<I, O> implements Stage<I, O> {
  private final Function<I, O> function;
  private final Scheduler scheduler;
  private final Runnable wake;
  private final Queue<Job> jobs = new ArrayDeque<>();
  private volatile boolean closed;

  private InOrder(Function<I, O> function, Scheduler scheduler, Runnable wake) {
    this.function = function;
    this.scheduler = scheduler;
    this.wake = wake;
  }

  public static <I, O> Flux<O> map(Flux<I> items, Scheduler scheduler, Function<I, O> function) {
    return new StageOperator<I, O>(items, wake -> new InOrder<>(function, scheduler, wake));
  }

  @Override
  public void accept(I item) {
    var job = new Job(item);
    var unused = scheduler.schedule(job::run);
    jobs.add(job);
  }

  @Override
  public @Nullable O poll(boolean wanted) {
    return jobs.isEmpty() || !jobs.element().done ? null : jobs.remove().result();
  }

  @Override
  public boolean isBusy() {
    return !jobs.isEmpty();
  }

  @Override
  public boolean hasRoom(boolean wanted) {
    return wanted && jobs.size() <= Work.threads();
  }

  @Override
  public void close() {
    closed = true;
    jobs.clear();
  }

  private final class Job {
    private final I item;
    private @Nullable O result;
    private @Nullable Throwable failure;
    private volatile boolean done;

    Job(I item) {
      this.item = item;
    }

    void run() {
      try {
        result = closed ? null : function.apply(item);
      } catch (RuntimeException
          | Error e) { // even an Error must be told, or the subscriber waits for ever
        failure = e;
      }
      done = true;
      wake.run();
    }

    O result() {
      if (failure != null) {
        throw Exceptions.propagate(failure);
      }
      return Objects.requireNonNull(result);
    }
  }
}
