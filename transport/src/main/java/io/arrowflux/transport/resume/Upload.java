package io.arrowflux.transport.resume;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Pulse;
import io.arrowflux.transport.signal.Interruption;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * One subscription to a resumable upload. Each call sends its schema, and waits for the server to
 * say how many rows it has. So a server that cannot resume never gets a row.
 */
final class Upload {
  private final ArrowClient client;
  private final Duration peerTimeout;
  private final String name;
  private final Schema schema;
  private final Outbox outbox;
  private final Tries tries;

  Upload(
      ArrowClient client,
      Tries tries,
      Duration peerTimeout,
      String name,
      Schema schema,
      Outbox outbox) {
    this.client = client;
    this.peerTimeout = peerTimeout;
    this.name = name;
    this.schema = schema;
    this.outbox = outbox;
    this.tries = tries;
  }

  Flux<Position> calls() {
    return tries
        .repeat(this::call, failure -> outbox.dueError())
        .distinctUntilChanged()
        .onBackpressureLatest();
  }

  private Flux<Position> call() {
    Duration heartbeat = Pulse.intervalFor(peerTimeout);
    Schema placed =
        ResumeProtocol.adding(
            ResumeProtocol.adding(
                schema, ResumeProtocol.POSITION, new Position(name, outbox.acknowledged())),
            ResumeProtocol.HEARTBEAT,
            heartbeat.toMillis());
    Sinks.One<Long> stored = Sinks.unsafe().one();
    Flux<RecordBatch> rows = stored.asMono().flatMapMany(outbox::from);
    // The first heartbeat makes a self-contained WebSocket send the schema.
    ArrowStream request =
        Heartbeats.in(ArrowStream.of(placed, rows), heartbeat)
            .transform(all -> all.startWith(ResumeProtocol.heartbeat(placed)));
    Sinks.Empty<Void> answered = Sinks.unsafe().empty();
    Flux<Position> acknowledgements =
        client.exchange(
            request,
            reply ->
                Flux.deferContextual(
                    context -> {
                      var unused = answered.tryEmitEmpty();
                      if (!reply
                          .schema()
                          .fields()
                          .equals(ResumeProtocol.ACKNOWLEDGEMENTS.fields())) {
                        throw ArrowException.Kind.UNSUPPORTED.because(
                            "the server takes no resumable uploads: it replies with other data");
                      }
                      tries.onAnswer();
                      Heartbeats.expect(context, heartbeat);
                      return reply
                          .batches()
                          .filter(batch -> batch.rowCount() > 0)
                          .map(batch -> acknowledged(batch, stored));
                    }));
    Mono<Void> silence =
        Pulse.answeredWithin(peerTimeout, answered.asMono())
            .onErrorMap(
                late ->
                    new TransportException(
                        TransportException.Kind.STALLED,
                        "the server did not answer a resumable upload within "
                            + peerTimeout.toMillis()
                            + " ms; it must use receiveResumable, and no proxy may buffer the request"));
    return Interruption.of(acknowledgements, silence)
        .concatWith(
            Mono.defer(() -> outbox.isDone() ? Mono.empty() : Mono.error(Channels.lost(null))));
  }

  private Position acknowledged(RecordBatch reply, Sinks.One<Long> stored) {
    long rows = reply.column(0).getLong(reply.rowCount() - 1);
    var position = new Position(name, rows);
    if (rows > outbox.acknowledged()) {
      tries.onRows();
    }
    outbox.acknowledge(rows);
    var unused = stored.tryEmitValue(rows);
    return position;
  }
}
