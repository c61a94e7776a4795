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
 * <p>A scheduler may queue a task behind a busy thread. So tasks name no work: whichever starts
 * first takes what there is.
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

  /** Jobs that have not begun never will. */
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

  /** Leaves later work to later tasks, so that others get their turn at the thread. */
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
