package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.awaitUntil;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightClient;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightService;
import io.arrowflux.transport.flight.Payload;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Gauge;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.RawPeer;
import io.arrowflux.transport.testing.Relay;
import io.arrowflux.transport.testing.Wire;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;
import reactor.test.StepVerifier;

/** Peers that do nothing wrong, against the budget that a heap of 256 MiB gets by default. */
class LawfulPeersTest extends NetworkTest {
  private static final int MEGABYTE = 1 << 20;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final RecordBatch LARGE = Batches.batch(0, 8 * MEGABYTE);

  private final Gauge gauge = new Gauge();
  private final TransportOptions usual =
      options.withMaxMemoryBytes(256L * MEGABYTE / 5).withListener(gauge);

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  void uploadsWhoseSinksShareTwoConnectionsAllFinish(Wire wire) {
    var stored = new AtomicInteger();
    Sinks.Many<Mono<Void>> transactions = Sinks.unsafe().many().unicast().onBackpressureBuffer();
    closing(transactions.asFlux().flatMap(each -> each, 2).subscribe()::dispose);
    Function<Flux<RecordBatch>, Mono<Void>> inTransaction =
        batches ->
            Mono.create(
                result -> {
                  synchronized (transactions) {
                    transactions
                        .tryEmitNext(
                            batches
                                .concatMap(batch -> Mono.delay(Duration.ofMillis(30)), 0)
                                .doOnNext(tick -> stored.incrementAndGet())
                                .then()
                                .doOnSuccess(done -> result.success())
                                .doOnError(result::error)
                                .onErrorComplete())
                        .orThrow();
                  }
                });
    // The sink takes its connection with the first batch, which it holds meanwhile.
    int port =
        start(
            wire.server(usual)
                .receive(
                    in -> in.batches().switchOnFirst((first, all) -> inTransaction.apply(all))));

    Flux.range(0, 12)
        .flatMap(i -> wire.client(port).send(stream(List.of(LARGE, LARGE, LARGE))))
        .blockLast(MINUTE);

    assertThat(stored).hasValue(36);
    assertThat(gauge.waits).hasPositiveValue();
    awaitUntil(() -> gauge.memory.get() == 0);
  }

  @Test
  void uploadsThatAreForwardedToTheSameServerEnd() {
    var port = new AtomicInteger();
    HttpServer routed =
        Wire.httpServer()
            .route(
                routes ->
                    routes
                        .post(
                            "/",
                            (request, response) ->
                                ArrowHttp.respond(request, response)
                                    .receive(
                                        ArrowHttp.client(Wire.httpClient(port.get()), "/store")
                                            ::send))
                        .post(
                            "/store",
                            (request, response) ->
                                ArrowHttp.respond(request, response)
                                    .receive(ArrowStream::batches)));
    port.set(start(ArrowHttp.guarded(routed, usual.withMaxMemoryWait(Duration.ofSeconds(18)))));

    List<Signal<Void>> endings =
        Flux.range(0, 12)
            .flatMap(
                i ->
                    Wire.HTTP
                        .client(port.get())
                        .send(stream(List.of(LARGE, LARGE, LARGE)))
                        .materialize())
            .collectList()
            .block(MINUTE);

    assertThat(endings).hasSize(12).filteredOn(Signal::isOnComplete).hasSizeGreaterThanOrEqualTo(6);
    awaitUntil(() -> gauge.memory.get() == 0);
  }

  @Test
  void aPauseOfTheServersIsNotItsReadersFault() throws Exception {
    LoopResources loop = LoopResources.create("paused", 1, true);
    closing(loop::dispose);
    int port =
        start(
            ArrowTcp.server(Wire.tcpServer().runOn(loop, false), usual)
                .send(stream(Batches.endless(8 * MEGABYTE))));
    List<AtomicLong> readers = read(port, 16, Integer.MAX_VALUE);
    awaitUntil(() -> gauge.waits.get() > 0);

    loop.onServer(false)
        .submit(
            () -> {
              long end = System.nanoTime() + 2_500_000_000L;
              while (System.nanoTime() < end) {
                // Spins, since the watchdog fails a test that blocks an event loop.
              }
            })
        .sync();

    readers.forEach(bytes -> bytes.set(0));
    awaitUntil(() -> readers.stream().allMatch(bytes -> bytes.get() > 16 * MEGABYTE));
    assertThat(gauge.evictions).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "FLIGHT"})
  void clientsThatWaitForASlowHandlerStay(Wire wire) {
    int port =
        start(
            wire.server(usual)
                .exchange(in -> in.transform(all -> all.delayElements(Duration.ofSeconds(3)))));

    Flux.range(0, 8)
        .flatMap(
            i ->
                wire.client(port)
                    .exchange(stream(Flux.just(LARGE).concatWith(Mono.never())))
                    .next())
        .as(StepVerifier::create)
        .expectNextCount(8)
        .expectComplete()
        .verify(MINUTE);

    assertThat(gauge.evictions).hasValue(0);
  }

  @Test
  void steadyReadersStay() throws Exception {
    List<AtomicLong> readers =
        read(
            start(Wire.TCP.server(usual).send(stream(Batches.endless(8 * MEGABYTE)))),
            10,
            400 << 10);

    Thread.sleep(7_000);

    assertThat(gauge.waits).hasPositiveValue();
    assertThat(gauge.evictions).hasValue(0);
    assertThat(readers).anyMatch(bytes -> bytes.get() > MEGABYTE);
  }

  @Test
  void steadyFlightReadersStay() throws Exception {
    int port =
        start(
            Wire.FLIGHT
                .server(usual.withMaxMemoryBytes(400_000))
                .send(stream(Batches.endless(40 << 10))));
    for (int i = 0; i < 10; i++) {
      closing(
          Wire.FLIGHT
                  .client(port)
                  .receive()
                  .delayElements(Duration.ofMillis(100))
                  .onErrorComplete()
                  .subscribe()
              ::dispose);
    }

    Thread.sleep(7_000);

    assertThat(gauge.waits).hasPositiveValue();
    assertThat(gauge.evictions).hasValue(0);
  }

  @Test
  void tinyBatchesThatWaitBesideABulkStreamKeepLittleMemoryAlive() {
    FlightService service =
        new FlightService() {
          @Override
          public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
            return FlightData.from(
                stream(
                    ticket.isEmpty()
                        ? Batches.endless(MEGABYTE)
                        : Batches.endless(10).delayElements(Duration.ofMillis(1))));
          }
        };
    int port = start(ArrowFlight.server(Wire.httpServer(), usual).serve(service));
    FlightClient client = ArrowFlight.client("grpc://" + Wire.HOST + ":" + port);
    var tiny = new AtomicInteger();
    closing(
        client
                .doGet(Payload.of("tiny"))
                .concatMap(each -> tiny.incrementAndGet() < 100 ? Mono.empty() : Mono.never(), 0)
                .subscribe()
            ::dispose);
    awaitUntil(() -> tiny.get() == 100);
    long before = directBytes();

    client.doGet(Payload.EMPTY).take(1_000).blockLast(MINUTE);

    assertThat(directBytes() - before).isLessThan(48L * MEGABYTE);
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void aCallThatCannotBeServedHearsWhy(Wire wire) {
    TransportOptions small =
        usual.withMaxMemoryBytes(MEGABYTE).withMaxMemoryWait(Duration.ofSeconds(3));
    var holding = new AtomicBoolean();
    int port =
        start(
            wire.server(small)
                .exchange(
                    in ->
                        in.transform(
                            all ->
                                all.doOnNext(batch -> holding.set(true))
                                    .concatMap(batch -> Mono.never(), 0))));
    closing(
        wire.client(port).exchange(stream(List.of(LARGE))).onErrorComplete().subscribe()::dispose);
    awaitUntil(holding::get);

    assertKind(
        Outcome.of(wire.client(port).exchange(stream(List.of(LARGE)))).error(),
        TransportException.Kind.OVERLOADED);
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "FLIGHT"})
  void aCallWhosePeerHasGoneGivesItsRoomBack(Wire wire) throws Exception {
    var sinks = new AtomicInteger();
    var holding = new AtomicBoolean();
    int port =
        start(
            wire.server(usual.withMaxMemoryBytes(MEGABYTE))
                .receive(
                    in ->
                        sinks.getAndIncrement() > 0
                            ? in.batches()
                            : in.batches()
                                .doOnNext(batch -> holding.set(true))
                                .concatMap(batch -> Mono.never(), 0)));
    byte[] upload = Batches.bytes(List.of(LARGE, Batches.batch(1, 600_000)));
    AutoCloseable first =
        wire == Wire.FLIGHT
            ? wire.client(port).send(stream(List.of(LARGE, LARGE))).onErrorComplete().subscribe()
                ::dispose
            : RawPeer.uploading(wire, port, upload.length + 1).send(upload);
    awaitUntil(holding::get);

    first.close();

    wire.client(port).send(stream(List.of(LARGE))).block(Batches.PATIENCE);
    awaitUntil(() -> gauge.memory.get() == 0);
  }

  /** Starts plain readers, and gives the count of each one's bytes. */
  private List<AtomicLong> read(int port, int readers, int bytesPerSecond) throws IOException {
    List<AtomicLong> counts = new ArrayList<>();
    for (int i = 0; i < readers; i++) {
      InputStream in = connect(port).getInputStream();
      var count = new AtomicLong();
      counts.add(count);
      Relay.inBackground(
          () -> {
            byte[] piece = new byte[Math.min(MEGABYTE, bytesPerSecond / 20)];
            while (in.readNBytes(piece, 0, piece.length) > 0) {
              count.addAndGet(piece.length);
              Thread.sleep(1_000L * piece.length / bytesPerSecond);
            }
          });
    }
    return counts;
  }

  private static long directBytes() {
    return ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT).metric().usedDirectMemory();
  }
}
