package io.arrowflux.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.RawPeer;
import io.arrowflux.transport.testing.Wire;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Five minutes of all kinds of bad peers at once, on every transport, beside healthy ones. Each
 * server has a heap of 256 MiB and default options; the peers run in the JVM of the test.
 */
class CrowdLoad {
  private static final int MEGABYTE = 1 << 20;
  private static final Duration EACH = Duration.ofSeconds(Long.getLong("load.seconds", 60));
  private static final Duration LIFE_OF_A_BAD_PEER = Duration.ofSeconds(12);
  private static final Duration LONGEST_HEALTHY_CALL = Duration.ofSeconds(40);
  private static final List<RecordBatch> HEALTHY = Batches.list(20, 50_000);

  private final List<String> faults = new CopyOnWriteArrayList<>();

  private Process server;

  @AfterEach
  void stopTheServer() {
    server.destroy();
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  @Timeout(900)
  void healthyPeersAreServedAmongBadOnes(Wire wire) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    server =
        new ProcessBuilder(
                java,
                "-Xmx256m",
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dio.netty.leakDetection.targetRecords=0",
                "-cp",
                System.getProperty("java.class.path"),
                CrowdServer.class.getName(),
                wire.name())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    BufferedReader says = server.inputReader();
    int port = Integer.parseInt(says.readLine());
    var healthy = new AtomicInteger();
    var slowest = new AtomicLong();

    Mono<Void> good =
        Mono.defer(
                () ->
                    client(wire, port, Compression.NONE)
                        .exchange(Batches.stream(HEALTHY))
                        .collectList())
            .timeout(LONGEST_HEALTHY_CALL)
            .elapsed()
            .doOnNext(
                reply -> {
                  assertThat(reply.getT2()).isEqualTo(HEALTHY);
                  healthy.incrementAndGet();
                  slowest.accumulateAndGet(reply.getT1(), Math::max);
                })
            .doOnError(error -> faults.add("a healthy peer: " + error))
            .onErrorComplete()
            .then();
    long end = System.nanoTime() + EACH.toNanos();
    BooleanSupplier goesOn = () -> System.nanoTime() < end;
    Flux.merge(
            good.then(Mono.delay(Duration.ofMillis(50))).repeat(goesOn),
            Mono.defer(() -> crowd(wire, port)).repeat(goesOn))
        .blockLast();

    server.getOutputStream().close();
    String report = says.lines().collect(Collectors.joining("\n"));
    System.out.printf(
        "%s: %d healthy calls, the slowest in %d ms; %s%n",
        wire, healthy.get(), slowest.get(), report);
    assertThat(server.waitFor()).as(report).isZero();
    assertThat(faults).isEmpty();
    assertThat(healthy).hasPositiveValue();
  }

  /** One wave. All but the silent ask for what their first batch's id says. */
  private Mono<Void> crowd(Wire wire, int port) {
    ArrowClient plain = client(wire, port, Compression.NONE);
    ArrowStream large =
        Batches.stream(List.of(Batches.batch(CrowdServer.STORE_SLOWLY, 16 * MEGABYTE)));
    ArrowStream hoard = Heavy.thenSilence(Heavy.withDictionary(8 * MEGABYTE));
    Flux<RecordBatch> doomed =
        Flux.range(0, 200).map(i -> Batches.batch(i == 120 ? CrowdServer.FAIL : i, 1_000));
    return Flux.merge(
            times(8, plain.exchange(large)),
            times(8, client(wire, port, Compression.ZSTD).exchange(large)),
            times(8, plain.exchange(hoard)),
            times(100, neverRead(plain, CrowdServer.SEND_FRESH)),
            times(200, neverRead(plain, CrowdServer.SEND_SHARED)),
            times(1, plain.exchange(asking(CrowdServer.DROP_ALL))),
            times(
                100,
                Mono.using(() -> RawPeer.silent(port), peer -> Mono.never())
                    .subscribeOn(Schedulers.boundedElastic())),
            times(
                4,
                plain
                    .exchange(Batches.stream(doomed))
                    .doOnComplete(() -> faults.add("a false success"))))
        .then();
  }

  private static Flux<?> neverRead(ArrowClient client, long what) {
    return client.exchange(asking(what), in -> Mono.never());
  }

  private static ArrowStream asking(long what) {
    return Batches.stream(List.of(Batches.batch(what, 10)));
  }

  private static Mono<Void> times(int count, Publisher<?> peer) {
    return Flux.range(0, count)
        .flatMap(i -> Flux.from(peer).then().onErrorComplete().take(LIFE_OF_A_BAD_PEER), count)
        .then();
  }

  /** The servers of WebFlux speak HTTP. */
  private static ArrowClient client(Wire wire, int port, Compression compression) {
    return (wire == Wire.WEBFLUX ? Wire.HTTP : wire)
        .unpooledClient(
            port,
            TransportOptions.defaults()
                .withEncoding(EncodeOptions.defaults().withCompression(compression)));
  }
}
