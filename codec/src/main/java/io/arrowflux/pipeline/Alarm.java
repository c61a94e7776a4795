package io.arrowflux.pipeline;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Wakes a stage when its batch has waited long enough. Scheduling wakes a thread, which is slow, so
 * a task that is still pending serves the later batches too. Only {@link #now} may be called
 * outside the stage's loop.
 */
final class Alarm {
  private final Scheduler timer = Schedulers.parallel();
  private final long maxWaitNanos;
  private final Runnable wake;
  private @Nullable Disposable task;
  private volatile boolean taskRan;

  Alarm(Duration maxWait, Runnable wake) {
    maxWaitNanos = NANOSECONDS.convert(maxWait);
    this.wake = wake;
  }

  long now() {
    return timer.now(NANOSECONDS);
  }

  /**
   * Whether a batch that began at this time has waited long enough. If not, the stage is woken no
   * later than then. Each batch begins no sooner than the one before.
   */
  boolean isDue(long began) {
    if (task != null && !taskRan) {
      return false;
    }
    long left = maxWaitNanos - (now() - began);
    taskRan = false;
    task = left > 0 ? timer.schedule(this::ring, left, NANOSECONDS) : null;
    return task == null;
  }

  void close() {
    if (task != null) {
      task.dispose();
    }
  }

  private void ring() {
    taskRan = true;
    wake.run();
  }
}
