package io.arrowflux.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.FlakyRelay;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.MemorySink;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioChannelOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;

class DeadPeerTest extends NetworkTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final TransportOptions watchful = options.withPeerTimeout(TIMEOUT);
  private final Sinks.Many<RecordBatch> feed = Sinks.many().unicast().onBackpressureBuffer();
  private final Mailbox<RecordBatch> received = new Mailbox<>();
  private final Mailbox<Throwable> retried = new Mailbox<>();
  private final ResumeOptions listening = ResumeOptions.defaults().withRetryListener(retried::add);

  /** Loading the classes of a first call can take longer than the timeout. */
  @BeforeAll
  static void warmUp() {
    for (Wire wire : Wire.values()) {
      try (RunningServer server =
          wire.server(TransportOptions.defaults()).send(Batches.stream(List.of())).bindNow()) {
        wire.client(server.port()).receive().blockLast(Batches.PATIENCE);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET"})
  void aServerThatNeverSpeaksIsGivenUp(Wire wire) throws IOException {
    ServerSocket silent = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));

    assertKind(
        Outcome.of(client(wire, silent.getLocalPort()).receive()).error(),
        TransportException.Kind.STALLED);
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "TCP",
        "TCP_TLS13",
        "HTTP",
        "HTTPS",
        "WEBSOCKET",
        "WEBSOCKET_SELF_CONTAINED",
        "FLIGHT"
      })
  void aQuietDownloadLivesAndBothEndsNoticeABrokenNetwork(Wire wire) throws Exception {
    FlakyRelay relay =
        closing(
            new FlakyRelay(
                start(
                    wire.server(watchful)
                        .sendResumable(
                            Resumable.of("feed", row -> Batches.stream(feed.asFlux()))))));
    closing(
        client(wire, relay.port()).resuming(listening).receive().subscribe(received::add)::dispose);

    outliveTheTimeout();
    assertThat(received.take()).isEqualTo(Batches.batch(0, 10));
    relay.freeze();

    assertThat(errors.take()).isInstanceOf(TransportException.class);
    if (wire != Wire.FLIGHT) { // its client keeps gRPC's slower times, which ClientLifeTest covers
      assertKind(retried.take(), TransportException.Kind.STALLED);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void aQuietUploadLivesAndBothEndsNoticeABrokenNetwork(Wire wire) throws Exception {
    var sink = new MemorySink();
    FlakyRelay relay = closing(new FlakyRelay(start(wire.server(watchful).receiveResumable(sink))));
    closing(
        client(wire, relay.port())
                .resuming(listening)
                .send(Batches.stream(feed.asFlux()))
                .subscribe()
            ::dispose);

    outliveTheTimeout();
    Batches.awaitUntil(() -> !sink.uploads.isEmpty());
    relay.freeze();

    assertThat(errors.take()).isInstanceOf(TransportException.class);
    if (wire != Wire.FLIGHT) {
      assertKind(retried.take(), TransportException.Kind.STALLED);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void aPausedReaderIsNotDead(Wire wire) {
    ArrowStream large = Batches.stream(Batches.endless(100_000).take(200));
    int port =
        start(
            wire.server(watchful)
                .sendResumable(Resumable.of("large", row -> large.slice(row, Long.MAX_VALUE))));

    Flux<RecordBatch> pausing =
        client(wire, port)
            .resuming(listening)
            .receive()
            .index()
            .concatMap(
                each ->
                    each.getT1() == 1
                        ? Mono.just(each.getT2()).delayElement(TIMEOUT.multipliedBy(2))
                        : Mono.just(each.getT2()),
                0);

    assertThat(pausing.count().block(Batches.PATIENCE)).isEqualTo(200);
    assertThat(retried.soFar()).isEmpty();
    assertThat(errors.soFar()).isEmpty();
  }

  @Test
  void theKernelProbesEveryCallsSocket() {
    ArrowSource probing =
        out ->
            Mono.deferContextual(
                context -> {
                  ChannelConfig socket = context.get(Connection.class).channel().config();
                  assertThat(socket.getOption(ChannelOption.SO_KEEPALIVE)).isTrue();
                  assertThat(
                          socket.getOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE)))
                      .isEqualTo(30);
                  return out.apply(Batches.stream(List.of()));
                });

    for (Wire wire : List.of(Wire.TCP, Wire.HTTP)) {
      Outcome.of(wire.client(start(wire.server(options).send(probing))).receive())
          .assertIs(List.of());
    }
  }

  private void outliveTheTimeout() throws InterruptedException {
    Thread.sleep(TIMEOUT.multipliedBy(2).toMillis());
    assertThat(retried.soFar()).isEmpty();
    assertThat(errors.soFar()).isEmpty();
    feed.emitNext(Batches.batch(0, 10), Sinks.EmitFailureHandler.FAIL_FAST);
  }

  private ArrowClient client(Wire wire, int port) {
    return wire.client(
        port, TransportOptions.defaults().withPeerTimeout(TIMEOUT), Certificates::client);
  }
}
