package io.arrowflux.transport.flight;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.signal.Fatal;
import io.arrowflux.transport.signal.Interruption;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.ContextView;

/** Adapts an {@link ArrowSource}, which passes its stream to a callback, to a Flux of elements. */
final class OpenedSource {
  private final Sinks.One<Flux<FlightData>> opened = Sinks.unsafe().one();
  private final Sinks.Empty<Void> ended = Sinks.unsafe().empty();
  private final AtomicBoolean begun = new AtomicBoolean();
  private final ArrowSource source;
  private final ContextView context;
  private volatile boolean sent;

  OpenedSource(ArrowSource source, ContextView context) {
    this.source = source;
    this.context = context;
  }

  Flux<FlightData> elements() {
    Flux<FlightData> elements =
        Interruption.endingWith(opened.asMono().flatMapMany(all -> all), ended.asMono());
    return Flux.using(
        () ->
            QuietSubscriber.subscribe(
                Fatal.defer(() -> source.open(this::write)), context, none -> {}, this::end),
        running -> elements.concatWith(ended.asMono().then(Mono.fromRunnable(this::requireSent))),
        Disposable::dispose,
        false);
  }

  private void end(@Nullable Throwable error) {
    var unused = error == null ? ended.tryEmitEmpty() : ended.tryEmitError(error);
  }

  private Mono<Void> write(ArrowStream stream) {
    return Mono.create(
        written -> {
          if (begun.getAndSet(true)) {
            written.error(new IllegalStateException("a source may send only one stream to a peer"));
            return;
          }
          var unused =
              opened.tryEmitValue(
                  FlightData.from(stream)
                      .doOnComplete(
                          () -> {
                            sent = true;
                            written.success();
                          })
                      .doOnError(written::error)
                      .onErrorComplete() // the source passes it on
                      .contextWrite(written.contextView()));
        });
  }

  private void requireSent() {
    if (!sent) {
      throw new IllegalStateException("the source completed without having sent a whole stream");
    }
  }
}
