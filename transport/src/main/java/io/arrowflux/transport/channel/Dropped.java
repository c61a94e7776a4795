package io.arrowflux.transport.channel;

import java.util.function.Consumer;
import java.util.function.Predicate;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Keeps errors out of the log that Reactor drops because their stream has already ended. */
public final class Dropped {
  /** Where Reactor looks for a subscriber's own hook. It has no public name for this key. */
  private static final String HOOK = "reactor.onErrorDropped.local";

  private Dropped() {}

  /** Other errors go where they would have gone. */
  public static Context ignoring(Predicate<Throwable> isNoNews, Context context) {
    Consumer<Throwable> hook =
        error -> {
          if (!isNoNews.test(error)) {
            Operators.onErrorDropped(error, context);
          }
        };
    return context.put(HOOK, hook);
  }
}
