package io.arrowflux.flux;

import io.arrowflux.work.Work;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Gets one subscription's {@link Work} done, the oldest first, on the threads that it may use.
 *
 * <p>A scheduler may queue a task behind a busy thread. So a task is not tied to particular work:
 * whichever task starts first runs the pending jobs.
 */
final class Workers {
  private static final int MOST_WAITING_TASKS = 8 * Work.threads();

  private final Supplier<Scheduler> scheduler;
  private final Runnable onDone;
  private final Queue<Work> unfinished = new ConcurrentLinkedQueue<>();
  private final AtomicInteger waitingTasks = new AtomicInteger();
  private volatile boolean stopped;

  Workers(Supplier<Scheduler> scheduler, Runnable onDone) {
    this.scheduler = scheduler;
    this.onDone = onDone;
  }

  void start(Work work) {
    try {
      switch (work.weight()) {
        case LIGHT -> work.runHere();
        case HEAVY -> share(work);
        case BLOCKING -> Schedulers.boundedElastic().schedule(() -> run(work));
      }
    } catch (RejectedExecutionException e) {
      work.abandon(e);
    }
  }

  /** Stops the workers. Jobs that have not started are never run. */
  void stop() {
    stopped = true;
    unfinished.clear();
  }

  private void share(Work work) {
    unfinished.add(work);
    int tasks = Math.min(Work.threads(), work.jobCount());
    for (int i = 0; i < tasks && waitingTasks.get() < MOST_WAITING_TASKS; i++) {
      waitingTasks.incrementAndGet();
      scheduler.get().schedule(this::runWhatThereIs);
    }
  }

  /**
   * Runs only the work that is pending now. Later work is left to later tasks, so that other users
   * of the scheduler get the thread too.
   */
  private void runWhatThereIs() {
    waitingTasks.decrementAndGet();
    List.copyOf(unfinished).forEach(this::run);
  }

  private void run(Work work) {
    boolean helped = false;
    while (!stopped && work.runNextJob()) {
      helped = true;
    }
    unfinished.remove(work);
    if (helped && work.isDone()) {
      onDone.run();
    }
  }
}
