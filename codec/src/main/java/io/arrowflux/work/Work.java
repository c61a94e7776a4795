package io.arrowflux.work;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What one message needs computed: independent jobs, which any number of threads may share, and
 * then a last step. The synchronous core returns this work instead of doing it, so that its caller
 * chooses the threads.
 */
public final class Work {
  private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

  /** A stream starts on no further message once it has this many bytes under way. */
  private static final long BYTES_AHEAD = 32 << 20;

  /** Where work may run. */
  public enum Weight {
    /** Anywhere. */
    LIGHT,
    /** Not on an event loop. */
    HEAVY,
    /** Only on a thread that may block, since a library may have to be unpacked. */
    BLOCKING
  }

  private final List<Runnable> jobs;
  private final Runnable lastStep;
  private final Weight weight;
  private final AtomicInteger claimed = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private volatile @Nullable Throwable failure;
  private volatile boolean done;

  public Work(List<Runnable> jobs, Runnable lastStep, Weight weight) {
    this.jobs = jobs.isEmpty() ? List.of(() -> {}) : jobs;
    this.lastStep = lastStep;
    this.weight = weight;
  }

  /** How many threads one stream may keep busy. */
  public static int threads() {
    return THREADS;
  }

  /** Whether a stream that has this much under way may start on another message. */
  public static boolean hasRoom(int messages, long bytes) {
    return messages <= THREADS && bytes < BYTES_AHEAD;
  }

  public Weight weight() {
    return weight;
  }

  public int jobCount() {
    return jobs.size();
  }

  /**
   * Runs one job. The thread that finishes the last job also runs the last step. Returns false if
   * no job was left.
   */
  public boolean runNextJob() {
    int job = claimed.getAndIncrement();
    if (job >= jobs.size()) {
      return false;
    }
    attempt(jobs.get(job));
    if (finished.incrementAndGet() == jobs.size()) {
      attempt(lastStep);
      done = true;
    }
    return true;
  }

  public void runHere() {
    while (runNextJob()) {}
  }

  /** Ends work that no thread will take. */
  public void abandon(RuntimeException reason) {
    failure = reason;
    runHere();
  }

  public boolean isDone() {
    return done;
  }

  /** Once it is done: throws what it failed with, if anything. */
  public void requireSuccess() {
    Throwable failed = failure;
    if (failed instanceof Error error) {
      throw error;
    }
    if (failed != null) {
      throw (RuntimeException) failed;
    }
  }

  private void attempt(Runnable step) {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (RuntimeException | Error e) { // report an Error too, or a thread would wait for ever
      failure = e;
    }
  }
}
