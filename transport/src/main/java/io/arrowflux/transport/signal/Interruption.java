package io.arrowflux.transport.signal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ends a Flux from outside. On an error, {@code takeUntilOther} would leave its source running. */
public final class Interruption {
  private Interruption() {}

  /**
   * If {@code failure} fails, the source is cancelled and the result fails likewise. If it
   * completes, the source goes on.
   */
  public static <T> Flux<T> of(Flux<T> source, Mono<Void> failure) {
    return endingWith(source, failure.then(Mono.never()));
  }

  /** Fails with the error if the source has not ended in time. */
  public static <T> Flux<T> after(Duration timeout, Flux<T> source, Supplier<Throwable> error) {
    Duration saturated = Duration.ofNanos(TimeUnit.NANOSECONDS.convert(timeout));
    return of(source, Mono.delay(saturated).then(Mono.error(error)));
  }

  /**
   * As {@link #of}, but the result also completes when {@code end} does. The caller must then tell
   * whether the source got to its own end.
   */
  public static <T> Flux<T> endingWith(Flux<T> source, Mono<Void> end) {
    return Flux.defer(
        () -> {
          var reason = new AtomicReference<@Nullable Throwable>();
          return source
              .takeUntilOther(end.doOnError(reason::set).onErrorComplete())
              .concatWith(
                  Mono.defer(() -> reason.get() == null ? Mono.empty() : Mono.error(reason::get)));
        });
  }
}
