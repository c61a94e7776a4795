package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.SCHEMA;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/** Every transport delivers all of a sound stream, in every direction. */
class DeliveryTest extends NetworkTest {
  private static final List<RecordBatch> MIXED =
      Stream.of(Batches.list(200, 100), Batches.list(2, 700_000), Batches.list(3, 30_000))
          .flatMap(List::stream)
          .toList();

  @AfterEach
  void noServerComplained() {
    assertThat(errors.soFar()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void eachClientReceivesTheWholeStream(Wire wire) {
    ArrowClient client = wire.client(start(wire.server(options).send(stream(MIXED))));

    Outcome.of(client.receive()).assertIs(MIXED);
    Outcome.of(client.receive()).assertIs(MIXED);
  }

  @ParameterizedTest
  @EnumSource
  void theSinkGetsTheWholeUpload(Wire wire) throws Exception {
    int port = start(wire.server(options).receive(Outcome.into(outcomes)));

    wire.client(port).send(stream(MIXED)).block(PATIENCE);

    outcomes.take().assertIs(MIXED);
  }

  @ParameterizedTest
  @EnumSource
  void anExchangeRunsBothWaysAtOnce(Wire wire) {
    List<RecordBatch> moreThanSocketsHold = Collections.nCopies(24, Batches.batch(1, 1_000_000));
    int port = start(wire.server(options).exchange(in -> in));

    Outcome.of(wire.client(port).exchange(stream(moreThanSocketsHold)))
        .assertIs(moreThanSocketsHold);
  }

  @ParameterizedTest
  @EnumSource
  void eachBatchIsAnsweredBeforeTheNextIsSent(Wire wire) {
    List<RecordBatch> batches = Batches.list(3, 100);
    Sinks.Many<RecordBatch> request = Sinks.many().unicast().onBackpressureBuffer();
    int port = start(wire.server(options).exchange(in -> in.select("id")));

    StepVerifier.Step<RecordBatch> steps =
        StepVerifier.create(wire.client(port).exchange(stream(request.asFlux())));
    for (RecordBatch batch : batches) {
      steps = steps.then(() -> request.tryEmitNext(batch).orThrow()).expectNext(batch.select("id"));
    }
    steps.then(() -> request.tryEmitComplete().orThrow()).expectComplete().verify(PATIENCE);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WEBFLUX") // Spring has no scopes
  void anEmptyStreamKeepsItsSchemaThroughARelay(Wire wire) {
    ArrowClient origin = wire.client(start(wire.server(options).exchange(in -> in.select("id"))));
    int relay = start(wire.server(options).exchangeWith(in -> out -> origin.exchange(in, out)));

    Flux<Schema> schema =
        wire.client(relay)
            .exchange(stream(List.of()), in -> in.batches().then(Mono.just(in.schema())));

    assertThat(schema.blockLast(PATIENCE)).isEqualTo(SCHEMA.select("id"));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WEBFLUX") // Spring has no scopes
  void aFileIsSentFromWithinItsScope(Wire wire, @TempDir Path folder) throws Exception {
    Path file = Files.write(folder.resolve("mixed.arrows"), Batches.bytes(MIXED));
    ArrowClient origin =
        wire.client(start(wire.server(options).send(out -> ArrowFlux.read(file, out))));
    ArrowClient target = wire.client(start(wire.server(options).receive(Outcome.into(outcomes))));

    target.send(out -> origin.receive(out)).block(PATIENCE);

    outcomes.take().assertIs(MIXED);
  }

  @ParameterizedTest
  @EnumSource
  void aSlowClientLosesNoTail(Wire wire) {
    List<RecordBatch> batches = Batches.list(30, 40_000);
    int port = start(wire.server(options).send(stream(batches)));

    Outcome.of(slowly(wire.client(port).receive())).assertIs(batches);
  }

  @ParameterizedTest
  @EnumSource
  void aSlowSinkLosesNoTail(Wire wire) throws Exception {
    List<RecordBatch> batches = Batches.list(30, 40_000);
    int port =
        start(
            wire.server(options)
                .receive(in -> Outcome.into(outcomes).apply(in.transform(DeliveryTest::slowly))));

    wire.client(port).send(stream(batches)).block(PATIENCE);

    assertThat(outcomes.soFar()).as("the sink ends before the sender does").hasSize(1);
    outcomes.take().assertIs(batches);
  }

  @ParameterizedTest
  @EnumSource
  void compressedStreamsAreRead(Wire wire) {
    TransportOptions zstd =
        options.withEncoding(EncodeOptions.defaults().withCompression(Compression.ZSTD));
    int port = start(wire.server(zstd).exchange(in -> in));

    Outcome.of(wire.client(port, zstd, Certificates::client).exchange(stream(MIXED)))
        .assertIs(MIXED);
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void framesComeWhole(Wire wire) {
    int port = start(wire.server(options).send(stream(Batches.list(1, 100))));

    assertThat(wire.client(port).receiveFrames().map(Frame::kind).collectList().block(PATIENCE))
        .containsExactly(Frame.Kind.SCHEMA, Frame.Kind.RECORD_BATCH, Frame.Kind.END);
  }

  private static Flux<RecordBatch> slowly(Flux<RecordBatch> batches) {
    return batches.concatMap(batch -> Mono.just(batch).delayElement(Duration.ofMillis(2)), 0);
  }
}
