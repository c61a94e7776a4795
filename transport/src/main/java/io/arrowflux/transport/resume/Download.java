package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.signal.FirstItem;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** One subscription to a resumable download. It counts the rows as its subscriber gets them. */
final class Download {
  /** The first item, before the batches of all calls. */
  record Start(@Nullable Position first, Schema schema) {}

  /** Bad data may pass: a file is still being copied, or a relay's own connection was cut. */
  private static final long NANOS_FOR_A_FAULT_TO_PASS = Duration.ofSeconds(5).toNanos();

  /** Every try since this time has met bad data in the server's source, at this position. */
  private record Stuck(Position at, long sinceNanos) {}

  private final ArrowClient client;
  private final Tries tries;
  private final Duration heartbeat;
  private final Position from;
  private volatile @Nullable Start start;
  private volatile @Nullable ArrowException sourceFault;
  private volatile @Nullable Stuck stuck;
  private final AtomicLong rows = new AtomicLong();

  Download(ArrowClient client, Tries tries, Duration heartbeat, Position from) {
    this.client =
        client.withHeader(ResumeProtocol.HEARTBEAT_HEADER, Long.toString(heartbeat.toMillis()));
    this.heartbeat = heartbeat;
    this.from = from;
    this.tries = tries;
  }

  <T> Flux<T> run(BiFunction<Start, Flux<RecordBatch>, ? extends Publisher<T>> scope) {
    return FirstItem.andRest(
        tries.repeat(this::call, this::finalError),
        (first, rest) -> scope.apply((Start) first, rest.cast(RecordBatch.class)));
  }

  static ArrowException notResumable(Position wanted) {
    return ArrowException.Kind.UNSUPPORTED.because(
        "the stream was to be read from %s, and the server offers no positions; it needs sendResumable, or serve --resumable",
        wanted);
  }

  private Position next() {
    Start known = start;
    return known == null
        ? from
        : known.first == null ? Position.START : known.first.plus(rows.get());
  }

  private Flux<Object> call() {
    Position wanted = next();
    sourceFault = null;
    return client
        .withHeader(ResumeProtocol.POSITION_HEADER, wanted.toString())
        .receive(in -> Flux.deferContextual(context -> answered(wanted, in, context)))
        // A fault waits for the call's end. If we left first, the server might not log its reason.
        .onErrorMap(ending -> Objects.requireNonNullElse(sourceFault, ending));
  }

  private Flux<Object> answered(Position wanted, ArrowStream in, ContextView context) {
    if (notesFault(in.schema().metadata())) {
      return in.batches().thenMany(Mono.error(Objects.requireNonNull(sourceFault)));
    }
    Position first =
        ResumeProtocol.positionIn(in.schema()).filter(given -> !given.isStart()).orElse(null);
    if (!wanted.isStart() && !wanted.equals(first)) {
      throw first == null
          ? notResumable(wanted)
          : ArrowException.Kind.GONE.because(
              "the stream was to go on at %s, and the server sent it from %s", wanted, first);
    }
    tries.onAnswer();
    ArrowStream own = ResumeProtocol.stripped(in);
    Flux<RecordBatch> batches =
        own.batches()
            .filter(batch -> batch.rowCount() > 0 || !notesFault(batch.metadata()))
            .doOnNext(this::count);
    if (first != null) {
      Heartbeats.expect(context, heartbeat);
      batches = ReaderPulse.during(batches, context, true, heartbeat);
    }
    Start known = start;
    start = known == null || known.first == null ? new Start(first, own.schema()) : known;
    if (known == null) {
      return Flux.concat(Mono.just(new Start(first, own.schema())), batches);
    }
    known.schema.requireSameFields(own.schema());
    return Flux.from(batches);
  }

  private void count(RecordBatch batch) {
    if (batch.rowCount() > 0) {
      rows.setRelease(rows.getPlain() + batch.rowCount());
      tries.onRows();
    }
  }

  private boolean notesFault(Metadata metadata) {
    Optional<ArrowException> told = SourceFault.in(metadata);
    told.ifPresent(fault -> sourceFault = fault);
    return told.isPresent();
  }

  private boolean isStuckForGood(Throwable failure) {
    Stuck known = stuck;
    if (!failure.equals(sourceFault)) {
      stuck = null;
    } else if (known == null || !known.at.equals(next())) {
      stuck = new Stuck(next(), System.nanoTime());
    } else {
      return System.nanoTime() - known.sinceNanos > NANOS_FOR_A_FAULT_TO_PASS;
    }
    return false;
  }

  private @Nullable Throwable finalError(Throwable failure) {
    if (isStuckForGood(failure)) {
      return failure;
    }
    return rows.get() > 0 && next().isStart() && tries.mayPass(failure)
        ? new TransportException(
            TransportException.Kind.CONNECTION_LOST,
            "the server offers no positions to resume from, and its stream broke off: "
                + failure.getMessage(),
            failure)
        : null;
  }
}
