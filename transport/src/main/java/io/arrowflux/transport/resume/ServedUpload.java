package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.ResumableSink;
import io.arrowflux.transport.channel.Pulse;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The server's end of one call of a resumable upload. It passes over the rows that the sink has.
 */
public final class ServedUpload {
  /** So that small batches do not each cost an acknowledgement. */
  private static final Duration BETWEEN_ACKNOWLEDGEMENTS = Duration.ofMillis(2);

  private final ResumableSink sink;
  private final UploadLock lock;
  private final String name;

  /** The position of the next row that arrives. */
  private volatile long arriving;

  private volatile long stored;

  private ServedUpload(ResumableSink sink, UploadLock lock, Position first) {
    this.sink = sink;
    this.lock = lock;
    name = first.stream();
    stored = first.row();
  }

  public static Function<ArrowStream, ArrowSource> into(ResumableSink sink) {
    Objects.requireNonNull(sink, "sink");
    return in ->
        out ->
            Mono.deferContextual(
                context -> {
                  Position first =
                      ResumeProtocol.positionIn(in.schema())
                          .filter(given -> !given.isStart())
                          .orElseThrow(
                              () ->
                                  Refusal.NOT_FOUND.because(
                                      "this endpoint takes only resumable uploads"));
                  Duration heartbeat =
                      Pulse.parseInterval(
                          in.schema().metadata().get(ResumeProtocol.HEARTBEAT).orElse(null));
                  if (heartbeat != null) {
                    Heartbeats.expect(context, heartbeat);
                  }
                  Flux<RecordBatch> acknowledgements =
                      Flux.using(
                          () -> UploadLock.join(first.stream()),
                          lock ->
                              new ServedUpload(sink, lock, first)
                                  .storing(ResumeProtocol.stripped(in).batches()),
                          UploadLock::leave);
                  ArrowStream reply =
                      ArrowStream.of(ResumeProtocol.ACKNOWLEDGEMENTS, acknowledgements);
                  return out.apply(heartbeat == null ? reply : Heartbeats.in(reply, heartbeat));
                });
  }

  private Flux<RecordBatch> storing(Flux<RecordBatch> batches) {
    Mono<Long> count = Mono.fromSupplier(() -> stored);
    Flux<Long> later =
        batches
            .concatMap(batch -> store(Layouts.keepable(batch)).then(count), 0)
            .concatWith(
                lock.run(
                        this,
                        undisturbed -> Flux.from(sink.finish(new Position(name, arriving))).then())
                    .then(count))
            .onBackpressureLatest()
            .concatMap(
                rows ->
                    Mono.just(rows)
                        .concatWith(Mono.delay(BETWEEN_ACKNOWLEDGEMENTS).then(Mono.empty())),
                0);
    // The client starts sending at the first count, so that count bypasses onBackpressureLatest,
    // which could replace it with a later one.
    return lock.run(this, undisturbed -> askSink())
        .then(Mono.fromSupplier(() -> arriving = stored))
        .concatWith(later)
        .map(rows -> RecordBatch.builder(ResumeProtocol.ACKNOWLEDGEMENTS).addRow(rows).build());
  }

  private Mono<Void> store(RecordBatch batch) {
    long end = arriving + batch.rowCount();
    arriving = end;
    Mono<Void> newRows =
        Mono.defer(
            () -> {
              int count = (int) Math.max(0, end - stored);
              return count == 0
                  ? Mono.empty()
                  : Flux.from(
                          sink.store(
                              batch.slice(batch.rowCount() - count, count),
                              new Position(name, end)))
                      .then(Mono.fromRunnable(() -> stored = end));
            });
    return lock.run(this, undisturbed -> undisturbed ? newRows : askSink().then(newRows));
  }

  private Mono<Void> askSink() {
    return sink.storedRows(name)
        .defaultIfEmpty(0L)
        .doOnNext(
            rows -> {
              if (rows < stored) {
                throw ArrowException.Kind.GONE.because(
                    "the upload is at row %d, and the server has only %d of its rows",
                    stored, rows);
              }
              stored = rows;
            })
        .then();
  }
}
