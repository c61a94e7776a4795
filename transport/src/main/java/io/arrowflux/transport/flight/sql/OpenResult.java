package io.arrowflux.transport.flight.sql;

import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightStatus;
import io.arrowflux.transport.signal.FirstItem;
import io.arrowflux.transport.signal.Interruption;
import io.arrowflux.transport.signal.QuietSubscriber;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/** A query that has been started for its schema, and waits for the call that takes its rows. */
final class OpenResult {
  private final Sinks.One<Schema> opened = Sinks.unsafe().one();
  private final Disposable.Swap running = Disposables.swap();
  private final Sinks.Empty<Void> cancelled = Sinks.unsafe().empty();
  private final AtomicBoolean taken = new AtomicBoolean();
  private volatile Flux<FlightData> elements = Flux.empty();

  /**
   * Emits the schema, in the plainest layouts. A statement without columns has run to its end by
   * then.
   */
  Mono<Schema> start(FlightCall call, ArrowSource source) {
    ArrowSource plain = out -> source.open(stream -> out.apply(PlainLayouts.of(stream)));
    Flux<Object> held =
        FirstItem.andRest(
            FlightData.from(plain),
            (first, rest) -> {
              Schema schema = Objects.requireNonNull(first.schema());
              boolean none = schema.fields().isEmpty();
              elements = none ? Flux.just(first) : rest.startWith(first);
              return (none ? rest.then() : Mono.<Void>empty())
                  .then(Mono.fromRunnable(() -> opened.tryEmitValue(schema)))
                  .then(Mono.never());
            });
    return Interruption.of(opened.asMono().flux(), cancelled.asMono())
        .single()
        .doOnSubscribe(
            any ->
                running.replace(
                    QuietSubscriber.subscribe(
                        held,
                        Context.of(FlightCall.class, call),
                        never -> {},
                        error -> {
                          var unused =
                              opened.tryEmitError(
                                  Objects.requireNonNullElseGet(
                                      error,
                                      () -> new IllegalStateException("the query gave no stream")));
                        })));
  }

  Flux<FlightData> read() {
    if (taken.getAndSet(true)) {
      throw FlightStatus.NOT_FOUND.because("a result can be read only once");
    }
    return Interruption.of(elements, cancelled.asMono());
  }

  void cancel() {
    var unused =
        cancelled.tryEmitError(
            FlightStatus.CANCELLED.because(
                "the query was cancelled, or its transaction has ended"));
    running.dispose();
  }
}
