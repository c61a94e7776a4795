package io.arrowflux.transport.channel;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Keeps errors out of the log that Reactor drops because their stream has already ended. */
public final class Dropped {
  /** Where Reactor looks for a subscriber's own hook. It has no public name for this key. */
  private static final String HOOK = "reactor.onErrorDropped.local";

  private Dropped() {}

  /** For what may fail on one thread just as another thread ends it. A user's errors stay. */
  public static Context ignoringOnceEnded(BooleanSupplier ended, Context context) {
    return ignoring(error -> ended.getAsBoolean() && onlyTellsOfAnEnd(error), context);
  }

  /** For {@code switchOnFirst}, which logs an error that crosses a cancellation. */
  public static <T> Flux<T> ignoringOnceCancelled(Flux<T> source) {
    return Flux.defer(
        () -> {
          var cancelled = new AtomicBoolean();
          return source
              .contextWrite(context -> ignoringOnceEnded(cancelled::get, context))
              .doOnCancel(() -> cancelled.set(true));
        });
  }

  /** Other errors go where they would have gone. */
  static Context ignoring(Predicate<Throwable> isNoNews, Context context) {
    Consumer<Throwable> hook =
        error -> {
          if (!isNoNews.test(error)) {
            Operators.onErrorDropped(error, context);
          }
        };
    return context.put(HOOK, hook);
  }

  private static boolean onlyTellsOfAnEnd(Throwable error) {
    return error instanceof TransportException
        || error instanceof ArrowException
        || error instanceof CancellationException;
  }
}
