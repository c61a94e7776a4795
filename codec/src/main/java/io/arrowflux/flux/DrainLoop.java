package io.arrowflux.flux;

import io.arrowflux.compression.Work;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Runs an operator's steps one thread at a time, without a lock: a thread that finds another at
 * work leaves it a note to go round again. The loop rests while {@link Work} runs elsewhere.
 */
abstract class DrainLoop {
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  private final AtomicInteger notes = new AtomicInteger();
  private final Supplier<Scheduler> scheduler;
  private volatile boolean working;
  private volatile @Nullable Throwable workFailure;

  DrainLoop(Supplier<Scheduler> scheduler) {
    this.scheduler = scheduler;
  }

  /** Does all that can be done now. */
  abstract void step();

  /** Called once this thread has left the loop. */
  void afterDrain() {}

  /** Whether nobody wants the result of any work any more. */
  abstract boolean isCancelled();

  final void drain() {
    if (notes.getAndIncrement() != 0) {
      return;
    }
    int seen = 1;
    do {
      step();
      seen = notes.addAndGet(-seen);
    } while (seen != 0);
    afterDrain();
  }

  final boolean isWorking() {
    return working;
  }

  final @Nullable Throwable workFailure() {
    return workFailure;
  }

  /** Does light work at once. Other work is shared among threads, the last of which drains. */
  final void start(@Nullable Work work) {
    if (work == null || !(work.heavy() || work.blocking())) {
      Work.runHere(work);
      return;
    }
    working = true;
    Scheduler where = work.blocking() ? Schedulers.boundedElastic() : scheduler.get();
    int threads = work.blocking() ? 1 : Math.max(1, Math.min(CORES, work.jobs().size()));
    var nextJob = new AtomicInteger();
    var running = new AtomicInteger(threads);
    for (int i = 0; i < threads; i++) {
      try {
        where.schedule(() -> runJobs(work.jobs(), nextJob, running));
      } catch (RejectedExecutionException e) {
        workFailure = e;
        leave(running);
      }
    }
  }

  private void runJobs(List<Runnable> jobs, AtomicInteger nextJob, AtomicInteger running) {
    try {
      int job;
      while (workFailure == null
          && !isCancelled()
          && (job = nextJob.getAndIncrement()) < jobs.size()) {
        jobs.get(job).run();
      }
    } catch (Throwable e) { // even an Error must reach the subscriber, or it waits for ever
      workFailure = e;
    }
    leave(running);
  }

  private void leave(AtomicInteger running) {
    if (running.decrementAndGet() == 0) {
      working = false;
      drain();
    }
  }
}
