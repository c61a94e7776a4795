package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.flux.CallersTransaction;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.ResumingClient;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Pulse;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Resumes on any transport's client. */
public final class Resuming implements ResumingClient {
  private final ArrowClient client;
  private final ResumeOptions options;
  private final Duration peerTimeout;
  private final ToIntFunction<TransportException> statusOf;

  /**
   * {@code statusOf} gives a failure's HTTP status or WebSocket close code, or what stands for it.
   */
  public Resuming(
      ArrowClient client,
      ResumeOptions options,
      Duration peerTimeout,
      ToIntFunction<TransportException> statusOf) {
    this.statusOf = statusOf;
    this.client = client;
    this.options = Objects.requireNonNull(options, "options");
    this.peerTimeout = peerTimeout;
  }

  @Override
  public <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(scope, "scope");
    return download(
        Position.START, (start, batches) -> scope.apply(ArrowStream.of(start.schema(), batches)));
  }

  @Override
  public <T> Flux<T> read(
      Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
    Objects.requireNonNull(from, "from");
    return download(
        from,
        (start, batches) -> {
          Position first = start.first();
          return first == null
              ? Mono.error(Download.notResumable(from))
              : scope.apply(first, ArrowStream.of(start.schema(), batches));
        });
  }

  @Override
  public Flux<Position> send(Position first, ArrowStream stream) {
    if (first.isStart()) {
      throw new IllegalArgumentException("an upload needs a name of its own, not START");
    }
    return Flux.deferContextual(
            context ->
                Flux.using(
                    () ->
                        new Outbox(
                            first.row(),
                            options.maxUnacknowledgedBytes(),
                            stream.batches(),
                            context),
                    outbox ->
                        new Upload(
                                client,
                                new Tries(options, statusOf),
                                peerTimeout,
                                first.stream(),
                                stream.schema(),
                                outbox)
                            .calls(),
                    Outbox::dispose))
        .contextWrite(CallersTransaction::note);
  }

  private <T> Flux<T> download(
      Position from, BiFunction<Download.Start, Flux<RecordBatch>, ? extends Publisher<T>> scope) {
    return Flux.defer(
            () ->
                new Download(
                        client, new Tries(options, statusOf), Pulse.intervalFor(peerTimeout), from)
                    .run(scope))
        .contextWrite(CallersTransaction::note);
  }
}
