package io.arrowflux.transport.spring;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Hands a body's stream to a handler, which takes it as an argument and so has no scope around it.
 */
final class DetachedStream {
  private DetachedStream() {}

  /**
   * The scope stays open until the batches end or, if nobody has subscribed to them, the request
   * does.
   *
   * @param asStatus maps an error of the batches, as {@code decode} does one of its own
   */
  static Mono<ArrowStream> of(
      Function<Function<ArrowStream, Flux<Object>>, Flux<Object>> decode,
      Mono<Void> requestEnd,
      UnaryOperator<Throwable> asStatus) {
    return Mono.create(
        result -> {
          var handed = new AtomicBoolean();
          var taken = new AtomicBoolean();
          Sinks.Empty<Void> read = Sinks.unsafe().empty();
          Mono<Void> abandoned =
              requestEnd.then(Mono.defer(() -> taken.get() ? Mono.never() : Mono.empty()));
          Flux<Object> decoding =
              decode.apply(
                  in -> {
                    handed.set(true);
                    result.success(
                        in.transform(
                            all ->
                                all.onErrorMap(asStatus)
                                    .doFirst(() -> taken.set(true))
                                    .doFinally(signal -> read.tryEmitEmpty())));
                    return Mono.firstWithSignal(read.asMono(), abandoned).thenMany(Flux.empty());
                  });

          Disposable running =
              QuietSubscriber.subscribe(
                  decoding,
                  result.contextView(),
                  none -> {},
                  error -> {
                    if (error != null && !handed.get()) {
                      result.error(error);
                    }
                  });
          result.onCancel(
              () -> {
                if (!handed.get()) {
                  running.dispose();
                }
              });
        });
  }
}
