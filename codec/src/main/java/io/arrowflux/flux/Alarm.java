package io.arrowflux.flux;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;

/** Wakes a stage when a batch has waited long enough. One per batch: a late one ends no other. */
final class Alarm {
  private final Disposable task;
  private volatile boolean rang;

  Alarm(Scheduler timer, long delayNanos, Runnable wake) {
    task =
        timer.schedule(
            () -> {
              rang = true;
              wake.run();
            },
            Math.max(0, delayNanos),
            NANOSECONDS);
  }

  boolean rang() {
    return rang;
  }

  void cancel() {
    task.dispose();
  }
}
