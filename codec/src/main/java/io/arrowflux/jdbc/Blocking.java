package io.arrowflux.jdbc;

import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The threads that call a driver. Cancelling does not interrupt them, since that closes the files
 * of an embedded database.
 */
final class Blocking {
  private static final ThreadLocal<@Nullable Lease> LEASE = new ThreadLocal<>();

  /**
   * Unbounded, but uses at most two threads for each open connection. In a bounded pool, a quick
   * statement or a cancel could queue behind a slow statement.
   */
  private static final Executor WORKERS = Executors.newCachedThreadPool(daemons("arrowflux-jdbc"));

  /**
   * Threads that wait for a connection from a pool. They are bounded, because any number of
   * sessions may be waiting.
   */
  private static final Scheduler WAITERS =
      Schedulers.newBoundedElastic(
          Schedulers.DEFAULT_BOUNDED_ELASTIC_SIZE,
          Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE,
          daemons("arrowflux-jdbc-connect"),
          60);

  private Blocking() {}

  static Scheduler working(Lease lease) {
    return marking(WORKERS, lease);
  }

  static Scheduler connecting(Lease lease) {
    return marking(WAITERS::schedule, lease);
  }

  /**
   * The lease of the session that this thread is working for, if any. Such a thread has none of the
   * caller's thread-locals.
   */
  static Optional<Lease> leaseOfThisThread() {
    return Optional.ofNullable(LEASE.get());
  }

  /**
   * Runs work on the subscribing thread, and signals every failure. Reactor itself would not signal
   * an Error, and the subscriber would wait for ever.
   */
  static <T> Mono<T> here(Callable<@Nullable T> work) {
    return Mono.create(
        sink -> {
          var cancelled = new AtomicBoolean();
          sink.onCancel(() -> cancelled.set(true));
          T result;
          try {
            result = work.call();
          } catch (Throwable e) {
            // After a cancellation, the failure comes from our own cancelling and is dropped.
            if (!cancelled.get()) {
              sink.error(e);
            }
            return;
          }
          sink.success(result);
        });
  }

  private static Scheduler marking(Executor threads, Lease lease) {
    return Schedulers.fromExecutor(
        task ->
            threads.execute(
                () -> {
                  LEASE.set(lease);
                  try {
                    task.run();
                  } finally {
                    LEASE.remove();
                  }
                }),
        true);
  }

  /**
   * Makes daemon threads that inherit no thread-locals. Otherwise the first tenant's choice of
   * database would apply to all later tenants.
   */
  private static ThreadFactory daemons(String name) {
    return task -> {
      var thread = new Thread(null, task, name, 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }
}
