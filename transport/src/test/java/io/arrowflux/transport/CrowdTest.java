package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.awaitUntil;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.Gauge;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.RawPeer;
import io.arrowflux.transport.testing.Relay;
import io.arrowflux.transport.testing.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Many peers at once stay within the budget, and healthy ones are served. These are small copies of
 * what {@link CrowdLoad} does to a small heap.
 */
class CrowdTest extends NetworkTest {
  private static final int BUDGET = 16 << 20;
  private static final int MEGABYTE = 1 << 20;

  /** What each connection may hold beyond the budget: a read or a write. */
  private static final int SHARE = 640 << 10;

  private static final List<RecordBatch> HEALTHY = Batches.list(5, MEGABYTE);

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  private @interface OnEachTransport {}

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX"})
  private @interface WithPlainSockets {}

  private final Gauge gauge = new Gauge();
  private final TransportOptions tight = options.withMaxMemoryBytes(BUDGET).withListener(gauge);

  @OnEachTransport
  void largeUploadsIntoASlowSinkWaitTheirTurn(Wire wire) {
    uploadAtOnce(wire, Compression.NONE);
  }

  @OnEachTransport
  void soDoSmallOnesThatDecompressToMuch(Wire wire) {
    uploadAtOnce(wire, Compression.ZSTD);
  }

  @OnEachTransport
  void peersThatLeaveADictionaryAndFallSilentGiveWay(Wire wire) throws Exception {
    int port = start(wire.server(tight).receive(ArrowStream::batches));
    ArrowStream hoard = Heavy.thenSilence(Heavy.withDictionary(3 * MEGABYTE));
    for (int i = 0; i < 10; i++) {
      closing(wire.client(port).send(hoard).onErrorComplete().subscribe()::dispose);
    }
    awaitUntil(() -> gauge.waits.get() > 0);

    wire.client(port).send(stream(HEALTHY)).block(PATIENCE);

    assertKind(errors.take(), TransportException.Kind.OVERLOADED);
    assertThat(gauge.evictions).hasPositiveValue();
    assertThat(gauge.peak.get()).isLessThan(BUDGET + 6L * MEGABYTE + 11L * SHARE);
  }

  @WithPlainSockets
  void anAnnouncedSizeAloneCostsNothing(Wire wire) throws Exception {
    int port =
        start(wire.server(tight).receive(in -> in.batches().concatMap(batch -> Mono.never(), 0)));
    byte[] bytes = Batches.bytes(List.of(Batches.batch(0, 10), Batches.batch(1, 8 * MEGABYTE)));

    for (int i = 0; i < 60; i++) {
      closing(RawPeer.uploading(wire, port, bytes.length).send(bytes, 0, 1024));
    }
    awaitUntil(() -> gauge.bytesIn.get() == 60 * 1024);

    assertThat(gauge.peak.get()).isLessThan(MEGABYTE);
  }

  @Test
  void aTrickleIsNoProgress() throws Exception {
    int port = start(Wire.TCP.server(tight).receive(ArrowStream::batches));
    byte[] bytes = Batches.bytes(Batches.list(1, 8 * MEGABYTE));
    for (int i = 0; i < 8; i++) {
      RawPeer peer = closing(RawPeer.uploading(Wire.TCP, port, bytes.length));
      Relay.inBackground(
          () -> {
            peer.send(bytes, 0, 3 * MEGABYTE);
            for (int at = 3 * MEGABYTE; at < bytes.length; at++) {
              peer.send(bytes, at, at + 1);
              Thread.sleep(50);
            }
          });
    }

    assertKind(errors.take(), TransportException.Kind.OVERLOADED);
  }

  @OnEachTransport
  void readersThatNeverReadGiveWay(Wire wire) throws Exception {
    downloadBehind(wire, 40, Heavy.fresh(MEGABYTE), MEGABYTE);
  }

  @OnEachTransport
  void soDoManyOfOneSharedBatch(Wire wire) throws Exception {
    downloadBehind(wire, 150, Batches.endless(128 << 10), 128 << 10);
  }

  /** Resetting only its stream would leave the connection holding what was written. */
  @Test
  void anHttp2PeerThatNeverReadsItsSocketLosesIt() throws Exception {
    int port = start(Wire.HTTP2.server(tight).send(stream(Heavy.fresh(MEGABYTE))));
    List<RawPeer> deaf = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      deaf.add(closing(RawPeer.downloading(Wire.HTTP2, port)));
    }
    awaitUntil(() -> gauge.waits.get() > 0);

    assertThat(Wire.HTTP2.client(port).receive().take(20).count().block(PATIENCE)).isEqualTo(20);

    awaitUntil(() -> gauge.evictions.get() > 0);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (deaf.stream().noneMatch(RawPeer::hasLostItsHttp2Connection)) {
      assertThat(deadline - System.nanoTime()).as("time left for a reset").isPositive();
      Thread.sleep(50);
    }
  }

  @Test
  void withoutPressureAPausedReaderAndAQuietFeedStay() throws Exception {
    int downloads = start(Wire.TCP.server(tight).send(stream(Heavy.fresh(MEGABYTE))));
    int uploads = start(Wire.TCP.server(tight).receive(ArrowStream::batches));
    closing(RawPeer.downloading(Wire.TCP, downloads));
    ArrowStream quiet = Heavy.thenSilence(Heavy.withDictionary(3 * MEGABYTE));

    var upload = Wire.TCP.client(uploads).send(quiet).toFuture();
    closing(() -> upload.cancel(false));
    awaitUntil(() -> gauge.memory.get() > 3L * MEGABYTE);
    Mono.delay(Duration.ofMillis(2_500)).block();

    assertThat(upload).isNotDone();
    assertThat(errors.soFar()).isEmpty();
    assertThat(gauge.memory.get()).isGreaterThan(3L * MEGABYTE);
  }

  @OnEachTransport
  void oneMessageLargerThanTheBudgetStillPasses(Wire wire) {
    int port = start(wire.server(tight.withMaxMemoryBytes(100_000)).exchange(in -> in));

    List<List<RecordBatch>> replies =
        Flux.range(0, 4)
            .flatMap(i -> wire.client(port).exchange(stream(HEALTHY)).collectList())
            .collectList()
            .block(PATIENCE);

    assertThat(replies).hasSize(4).containsOnly(HEALTHY);
    awaitUntil(() -> gauge.memory.get() == 0);
  }

  @OnEachTransport
  void silentConnectionsGiveTheirSlotsToANewcomer(Wire wire) throws Exception {
    int port = start(wire.server(tight.withMaxConnections(20)).exchange(in -> in));
    for (int i = 0; i < 21; i++) {
      closing(RawPeer.silent(port));
    }
    awaitUntil(() -> gauge.evictions.get() == 1); // for the last of them, so all slots are taken
    errors.take();

    Outcome.of(wire.client(port).exchange(stream(HEALTHY))).assertIs(HEALTHY);

    assertThat(errors.take()).hasMessageContaining("maxConnections");
    assertThat(gauge.evictions).hasValue(2);
  }

  @Test
  void aPeerThatWaitsForOurSinkKeepsItsSlot() throws Exception {
    Sinks.Empty<Void> stored = Sinks.empty();
    Mailbox<RecordBatch> arrived = new Mailbox<>();
    ArrowClient client =
        Wire.TCP.client(
            start(
                Wire.TCP
                    .server(tight.withMaxConnections(1))
                    .receive(in -> in.batches().doOnNext(arrived::add).then(stored.asMono()))));
    var first = client.send(stream(Batches.list(1, 1_000))).toFuture();
    arrived.take();
    Mono.delay(Duration.ofMillis(2_250)).block();

    assertThatThrownBy(() -> client.send(stream(HEALTHY)).block(PATIENCE)).isNotNull();
    stored.tryEmitEmpty().orThrow();

    assertThat(first).succeedsWithin(PATIENCE);
  }

  private void uploadAtOnce(Wire wire, Compression compression) {
    int peers = 12;
    int size = 6 * MEGABYTE;
    var stored = new AtomicLong();
    int port =
        start(
            wire.server(tight)
                .receive(
                    in ->
                        in.batches()
                            .concatMap(batch -> Mono.delay(Duration.ofMillis(60)), 0)
                            .doOnNext(tick -> stored.incrementAndGet())));
    TransportOptions sending =
        options.withEncoding(EncodeOptions.defaults().withCompression(compression));
    ArrowClient client = wire.client(port, sending, Certificates::client);
    ArrowStream upload = stream(Batches.list(1, size));

    Flux.range(0, peers).flatMap(i -> client.send(upload)).blockLast(PATIENCE.multipliedBy(2));

    assertThat(stored).hasValue(peers);
    assertThat(gauge.waits).hasPositiveValue();
    assertThat(gauge.evictions).hasValue(0);
    assertThat(gauge.peak.get()).isLessThan(BUDGET + 2L * size + (long) peers * SHARE);
    awaitUntil(() -> gauge.memory.get() == 0);
  }

  private void downloadBehind(Wire wire, int peers, Flux<RecordBatch> source, int batchBytes)
      throws Exception {
    int port = start(wire.server(tight).send(stream(source)));
    for (int i = 0; i < peers; i++) {
      closing(wire.stalledDownload(port));
    }
    awaitUntil(() -> gauge.waits.get() > 0);

    assertThat(wire.client(port).receive().take(20).count().block(PATIENCE)).isEqualTo(20);

    awaitUntil(() -> gauge.evictions.get() > 0);
    assertThat(gauge.peak.get()).isLessThan(2L * BUDGET + batchBytes);
  }
}
