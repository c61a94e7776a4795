package io.arrowflux.jdbc;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The threads that call a driver. Cancelling does not interrupt them, since that closes the files
 * of an embedded database.
 */
final class Blocking {
  static final Scheduler WORK =
      Schedulers.fromExecutor(task -> Schedulers.boundedElastic().schedule(task), true);

  /** Those who wait for a pool must not take the threads of those who would give back to it. */
  private static final Scheduler POOL_THREADS =
      Schedulers.newBoundedElastic(
          Schedulers.DEFAULT_BOUNDED_ELASTIC_SIZE,
          Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE,
          "arrowflux-jdbc-connect",
          60,
          true);

  static final Scheduler CONNECTING = Schedulers.fromExecutor(POOL_THREADS::schedule, true);

  private Blocking() {}

  static <T> Mono<T> call(Callable<@Nullable T> work) {
    return Blocking.<T>here(work).subscribeOn(WORK);
  }

  /** Signals every failure: Reactor would let an Error leave the subscriber waiting. */
  static <T> Mono<T> here(Callable<@Nullable T> work) {
    return Mono.create(
        sink -> {
          T result;
          try {
            result = work.call();
          } catch (Throwable e) {
            sink.error(e);
            return;
          }
          sink.success(result);
        });
  }
}
