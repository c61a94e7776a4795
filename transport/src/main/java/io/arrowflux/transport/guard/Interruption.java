package io.arrowflux.transport.guard;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Fails a Flux from outside. A bare {@code takeUntilOther} would leave its source running. */
public final class Interruption {
  private Interruption() {}

  /** When {@code failure} fails, the source is cancelled and the result fails likewise. */
  public static <T> Flux<T> of(Flux<T> source, Mono<Void> failure) {
    return Flux.defer(
        () -> {
          var reason = new AtomicReference<@Nullable Throwable>();
          return source
              .takeUntilOther(failure.doOnError(reason::set).onErrorComplete())
              .concatWith(
                  Mono.defer(() -> reason.get() == null ? Mono.empty() : Mono.error(reason::get)));
        });
  }
}
