package io.arrowflux.transport.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Broadcast;
import io.arrowflux.Position;
import io.arrowflux.PositionedBatch;
import io.arrowflux.Resumable;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Metadata;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.ResumingClient;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.FlightService;
import io.arrowflux.transport.flight.Payload;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.FlakyRelay;
import io.arrowflux.transport.testing.MemorySink;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServer;

class ResumingTest extends NetworkTest {
  private static final Schema SCHEMA =
      Schema.of(
              Field.required("id", DataType.INT64),
              Field.nullable("sym", DataType.dictionaryOf(DataType.INT16, DataType.UTF8)))
          .withMetadata(Metadata.of("own", "kept"));
  private static final ResumeOptions EAGER =
      ResumeOptions.defaults().withBackoff(Duration.ofMillis(1), Duration.ofMillis(5));
  private static final List<RecordBatch> BATCHES =
      IntStream.range(0, 600).mapToObj(ResumingTest::batch).toList();
  private static final List<Object> ROWS = rowsOf(BATCHES);
  private static final ArrowStream STREAM = ArrowStream.of(SCHEMA, Flux.fromIterable(BATCHES));
  private static final Resumable SOURCE =
      Resumable.of("numbers", row -> STREAM.slice(row, Long.MAX_VALUE));

  @TempDir Path folder;

  static Stream<Wire> wires() {
    return Stream.of(
        Wire.TCP,
        Wire.TCP_TLS13,
        Wire.HTTP,
        Wire.HTTP2,
        Wire.WEBSOCKET,
        Wire.WEBSOCKET_SELF_CONTAINED,
        Wire.FLIGHT);
  }

  static Stream<Arguments> wiresAndSeeds() {
    return wires()
        .flatMap(
            wire ->
                IntStream.range(0, Integer.getInteger("seeds", 3))
                    .mapToObj(seed -> Arguments.of(wire, seed)));
  }

  @ParameterizedTest
  @MethodSource("wiresAndSeeds")
  void aDownloadThatIsCutAnywhereHasEveryRowOnce(Wire wire, int seed) throws IOException {
    // In bursts, since HTTP/2 could join all into one frame, which no cut connection would carry.
    Resumable paced =
        Resumable.of(
            "numbers",
            row ->
                STREAM
                    .slice(row, Long.MAX_VALUE)
                    .transform(
                        all ->
                            all.buffer(16)
                                .delayElements(Duration.ofMillis(1))
                                .flatMapIterable(burst -> burst, 1)));
    int port = start(wire.server(compressing(seed)).sendResumable(paced));
    FlakyRelay relay = closing(new FlakyRelay(port, new Random(seed), 20_000, 50_000));

    List<RecordBatch> got =
        all(client(wire, relay.port(), compressing(seed)).resuming(EAGER).receive());

    assertThat(rowsOf(got)).isEqualTo(ROWS);
    assertThat(got).allMatch(batch -> batch.schema().metadata().equals(SCHEMA.metadata()));
    assertThat(relay.cuts()).isGreaterThan(3);
  }

  @ParameterizedTest
  @MethodSource("wiresAndSeeds")
  void anUploadThatIsCutAnywhereIsStoredOnce(Wire wire, int seed) throws IOException {
    var sink =
        new MemorySink() {
          @Override
          public Publisher<?> store(RecordBatch batch, Position next) {
            assertThat(batch.schema().metadata()).isEqualTo(SCHEMA.metadata());
            return (next.row() % 8 == 0 ? Mono.delay(Duration.ofMillis(1)) : Mono.empty())
                .thenMany(super.store(batch, next));
          }
        };
    int port = start(wire.server(options).receiveResumable(sink));
    FlakyRelay relay = closing(new FlakyRelay(port, new Random(seed), 70_000, 30_000));
    var subscriptions = new AtomicInteger();

    List<Position> stored =
        all(
            client(wire, relay.port(), compressing(seed))
                .resuming(EAGER.withMaxUnacknowledgedBytes(20_000))
                .send(
                    new Position("mine", 0),
                    STREAM.transform(
                        all -> all.doOnSubscribe(any -> subscriptions.incrementAndGet()))));

    assertThat(sink.uploads).isEqualTo(Map.of("mine", ROWS));
    assertThat(stored).endsWith(new Position("mine", ROWS.size()));
    assertThat(sink.finished).containsOnly(new Position("mine", ROWS.size()));
    assertThat(subscriptions).hasValue(1);
    assertThat(relay.cuts()).isGreaterThan(3);
    assertThat(errors.soFar()).noneMatch(AssertionError.class::isInstance);
  }

  @ParameterizedTest
  @MethodSource("wires")
  void aStoredPositionHoldsUntilTheFileChanges(Wire wire) {
    Path file = folder.resolve("rows.arrows");
    ArrowFlux.write(file, STREAM).block();
    ResumingClient client =
        wire.client(start(wire.server(options).sendResumable(Resumable.of(file)))).resuming(EAGER);
    List<PositionedBatch> first = all(client.read(Position.START).take(7));
    Position stored = Position.parse(first.get(6).next().plus(1).toString());

    assertThat(rowsOf(all(client.read(stored).map(PositionedBatch::batch))))
        .isEqualTo(ROWS.subList((int) stored.row(), ROWS.size()));
    assertKind(
        Outcome.of(client.read(stored.plus(ROWS.size())).map(PositionedBatch::batch)).error(),
        ArrowException.Kind.GONE);

    ArrowFlux.write(file, STREAM).block();
    Outcome changed = Outcome.of(client.read(stored).map(PositionedBatch::batch));
    assertThat(changed.batches()).isEmpty();
    assertKind(changed.error(), ArrowException.Kind.GONE);
  }

  @ParameterizedTest
  @MethodSource("wires")
  void badDataAtTheSourceArrivesAsItsKindAfterTheSoundRows(Wire wire) {
    ArrowException fault = ArrowException.Kind.MALFORMED.because("secret");

    Outcome outcome = downloadOf(wire, failingAfter50Rows(() -> fault), EAGER.withMaxTries(2));

    assertThat(rowsOf(outcome.batches())).isEqualTo(ROWS.subList(0, 50));
    assertThat(outcome.batches()).allMatch(batch -> batch.metadata().entries().isEmpty());
    assertKind(outcome.error(), ArrowException.Kind.MALFORMED);
    assertThat(outcome.error()).hasMessageNotContaining("secret");
    Batches.awaitUntil(() -> errors.soFar().contains(fault));
  }

  @ParameterizedTest
  @MethodSource("wires")
  void badDataBeforeTheSchemaArrivesAsItsKind(Wire wire) throws IOException {
    Path text = Files.writeString(folder.resolve("notes.arrows"), "these are not Arrow's bytes");

    assertKind(
        downloadOf(wire, Resumable.of(text), EAGER.withMaxTries(2)).error(),
        ArrowException.Kind.NOT_ARROW);
  }

  @Test
  void badDataThatStaysEndsTheDownloadWhateverTheTriesLeft() {
    Resumable cut = failingAfter50Rows(() -> ArrowException.Kind.TRUNCATED.because("cut"));

    assertKind(
        downloadOf(
                Wire.HTTP,
                cut,
                EAGER
                    .withMaxTries(1000)
                    .withBackoff(Duration.ofMillis(200), Duration.ofMillis(200)))
            .error(),
        ArrowException.Kind.TRUNCATED);
  }

  @Test
  void badDataThatPassesIsSurvived() {
    var calls = new AtomicInteger();
    Resumable mended =
        failingAfter50Rows(
            () ->
                calls.incrementAndGet() < 3
                    ? ArrowException.Kind.NOT_ARROW.because("not yet")
                    : null);

    assertThat(rowsOf(downloadOf(Wire.HTTP, mended, EAGER).batches())).isEqualTo(ROWS);
  }

  /** A call for which there is no fault gets all its rows. */
  private static Resumable failingAfter50Rows(Supplier<ArrowException> faults) {
    return Resumable.of(
        "damaged",
        row -> {
          ArrowException fault = faults.get();
          return fault == null
              ? STREAM.slice(row, Long.MAX_VALUE)
              : STREAM.slice(row, 50 - row).transform(all -> all.concatWith(Mono.error(fault)));
        });
  }

  private Outcome downloadOf(Wire wire, Resumable source, ResumeOptions resume) {
    int port = start(wire.server(options).sendResumable(source));
    return Outcome.of(client(wire, port, options).resuming(resume).receive());
  }

  @ParameterizedTest
  @MethodSource("wires")
  void aPlainClientGetsThePlainStream(Wire wire) {
    Outcome.of(wire.client(start(wire.server(options).sendResumable(SOURCE))).receive())
        .assertIs(all(wire.client(start(wire.server(options).send(STREAM))).receive()));
  }

  @ParameterizedTest
  @MethodSource("wires")
  void aPlainServersStreamIsNeverSpliced(Wire wire) {
    ArrowStream failing =
        STREAM.transform(all -> all.take(3).concatWith(Mono.error(new IllegalStateException())));
    ResumingClient client = wire.client(start(wire.server(options).send(failing))).resuming(EAGER);

    Outcome outcome = Outcome.of(client.receive());

    assertThat(rowsOf(outcome.batches())).isEqualTo(rowsOf(BATCHES.subList(0, 3)));
    assertThat(outcome.error()).hasMessageContaining("no positions");
    assertKind(
        Outcome.of(client.read(new Position("numbers", 5)).map(PositionedBatch::batch)).error(),
        ArrowException.Kind.UNSUPPORTED);
  }

  @ParameterizedTest
  @MethodSource("wires")
  void plainAndResumableUploadsDoNotMix(Wire wire) {
    var sink = new MemorySink();
    var rows = new AtomicInteger();
    int resumable = start(wire.server(options).receiveResumable(sink));
    int plain =
        start(
            wire.server(options)
                .receive(in -> in.batches().doOnNext(batch -> rows.addAndGet(batch.rowCount()))));

    assertThatThrownBy(() -> wire.client(resumable).send(STREAM).block(Batches.PATIENCE))
        .isInstanceOf(TransportException.class);
    assertThatThrownBy(
            () ->
                client(wire, plain, options.withPeerTimeout(Duration.ofMillis(300)))
                    .resuming(EAGER.withMaxTries(2))
                    .send(STREAM)
                    .block(Batches.PATIENCE))
        .isInstanceOf(TransportException.class);
    assertThat(sink.uploads).isEmpty();
    assertThat(rows).hasValue(0);
  }

  @Test
  void aNewProcessGoesOnWithANamedUpload() {
    var sink = new MemorySink();
    ResumingClient client =
        Wire.TCP.client(start(Wire.TCP.server(options).receiveResumable(sink))).resuming(EAGER);
    var broken = new IllegalStateException("the source broke");

    assertThatThrownBy(
            () ->
                all(
                    client.send(
                        new Position("file", 0),
                        STREAM.limit(1001).transform(all -> all.concatWith(Mono.error(broken))))))
        .isSameAs(broken);
    assertThat(sink.uploads.get("file")).hasSize(1001);
    assertThat(sink.finished).isEmpty();
    all(client.send(new Position("file", 0), STREAM));

    assertThat(sink.uploads.get("file")).isEqualTo(ROWS);
    assertKind(
        catchThrowable(() -> all(client.send(new Position("forgotten", 5), STREAM))),
        ArrowException.Kind.GONE);
  }

  @Test
  void anUploadKeepsNoMoreThanItsBound() throws InterruptedException {
    var stuck =
        new MemorySink() {
          @Override
          public Publisher<?> store(RecordBatch batch, Position next) {
            return Mono.never();
          }
        };
    var made = new AtomicInteger();
    ArrowStream endless =
        Batches.stream(Batches.endless(10_000).doOnNext(batch -> made.incrementAndGet()));
    ResumingClient client =
        Wire.TCP
            .client(start(Wire.TCP.server(options).receiveResumable(stuck)))
            .resuming(EAGER.withMaxUnacknowledgedBytes(100_000));

    closing(client.send(endless).subscribe()::dispose);
    Batches.awaitUntil(() -> made.get() >= 10);
    Thread.sleep(300);

    assertThat(made).hasValue(10);
  }

  @Test
  void itGivesUpAfterSoManyTriesWithNoRow() {
    var calls = new AtomicInteger();
    Resumable failing =
        Resumable.of(
            "down",
            row -> {
              calls.incrementAndGet();
              throw new IllegalStateException("down");
            });
    ArrowClient client = Wire.HTTP.client(start(Wire.HTTP.server(options).sendResumable(failing)));

    assertThat(Outcome.of(client.resuming(EAGER.withMaxTries(4)).receive()).error())
        .hasMessageContaining("500");
    assertThat(calls).hasValue(4);
  }

  @Test
  void aLiveFeedIsResumedFromItsWindow() throws IOException {
    Broadcast live =
        STREAM.transform(all -> all.delayElements(Duration.ofMillis(2))).broadcast(1 << 20);
    int port = start(Wire.WEBSOCKET.server(options).sendResumable(live));
    FlakyRelay relay = closing(new FlakyRelay(port, new Random(1), 20_000, 50_000));

    assertThat(rowsOf(all(Wire.WEBSOCKET.client(relay.port()).resuming(EAGER).receive())))
        .isEqualTo(ROWS);
  }

  @Test
  void pyarrowsKindOfReaderResumesByAQueryParameter() {
    int port = start(Wire.HTTP.server(options).sendResumable(SOURCE));

    Schema schema =
        ArrowHttp.client(Wire.httpClient(port), "/?position=numbers:7")
            .receive(in -> Mono.just(in.schema()))
            .blockLast(Batches.PATIENCE);

    assertThat(schema.metadata().get("arrowflux:position")).contains("numbers:7");
  }

  private TransportOptions compressing(int seed) {
    return options.withEncoding(
        EncodeOptions.defaults()
            .withCompression(List.of(Compression.values()).get(seed % 3))
            .withDictionaryDeltas(seed % 2 == 1));
  }

  private static ArrowClient client(Wire wire, int port, TransportOptions options) {
    return wire.client(port, options.withErrorHandler((peer, error) -> {}), Certificates::client);
  }

  private static RecordBatch batch(int index) {
    BatchBuilder batch = RecordBatch.builder(SCHEMA);
    for (int row = 0; row <= index % 40; row++) {
      batch.addRow(index * 100L + row, row % 7 == 0 ? null : "s" + (index / 9 + row % 5));
    }
    return batch.build();
  }

  private static List<Object> rowsOf(List<RecordBatch> batches) {
    return batches.stream().flatMap(batch -> MemorySink.rowsOf(batch).stream()).toList();
  }

  private static <T> List<T> all(Flux<T> items) {
    return items.collectList().block(Batches.PATIENCE.multipliedBy(2));
  }

  @Test
  void aFlightOfSeveralEndpointsIsNeverSpliced() {
    var cut = new AtomicBoolean();
    FlightService service =
        new FlightService() {
          @Override
          public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
            return Mono.just(
                new FlightInfo(
                    descriptor,
                    SCHEMA,
                    List.of(FlightEndpoint.of(Payload.of("a")), FlightEndpoint.of(Payload.of("b"))),
                    true,
                    -1,
                    -1,
                    Payload.EMPTY));
          }

          @Override
          public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
            Flux<FlightData> all = FlightData.resuming(SOURCE);
            return ticket.equals(Payload.of("b")) && !cut.getAndSet(true)
                ? all.take(3).concatWith(Mono.error(new IllegalStateException()))
                : all;
          }
        };
    int port = start(ArrowFlight.server(HttpServer.create().host("127.0.0.1")).serve(service));

    Outcome outcome =
        Outcome.of(
            ArrowFlight.client("grpc://127.0.0.1:" + port)
                .flight(FlightDescriptor.path("any"))
                .resuming(EAGER)
                .receive());

    assertThat(outcome.error()).hasMessageContaining("no positions");
  }

  @Test
  void aSinkThatHangsDoesNotHangTheNextCall() {
    var stuck = Sinks.<Void>empty();
    var entered = new CompletableFuture<Boolean>();
    var sink =
        new MemorySink() {
          @Override
          public Publisher<?> store(RecordBatch batch, Position next) {
            entered.complete(true);
            return stuck.asMono();
          }
        };
    int port =
        start(
            Wire.TCP
                .server(options.withPeerTimeout(Duration.ofMillis(500)))
                .receiveResumable(sink));
    ResumingClient client = Wire.TCP.client(port).resuming(EAGER.withMaxTries(1));
    Disposable first = client.send(new Position("hung", 0), STREAM).onErrorComplete().subscribe();
    entered.join();
    first.dispose();

    assertThatThrownBy(
            () -> client.send(new Position("hung", 0), STREAM).blockLast(Batches.PATIENCE))
        .isInstanceOfAny(TransportException.class, ArrowException.class);
    var unused = stuck.tryEmitEmpty();
  }
}
