package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.Gauge;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** A peer that breaks a limit loses its own connection, and the application hears why. */
class GuardsTest extends NetworkTest {
  private static final List<RecordBatch> SMALL = Batches.list(3, 1_000);
  private static final Duration SHORT = Duration.ofSeconds(1);

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  void aMessageOverTheLimitIsRefused(Wire wire) throws Exception {
    ArrowClient client =
        wire.client(
            start(wire.server(options.withMaxMessageBytes(50_000)).receive(ArrowStream::batches)));

    assertThatThrownBy(() -> client.send(stream(Batches.list(1, 60_000))).block(PATIENCE))
        .isInstanceOf(refusalOn(wire));

    assertKind(errors.take(), ArrowException.Kind.LIMIT_EXCEEDED);
    client.send(stream(SMALL)).block(PATIENCE);
  }

  @Test
  void theDecodersLowerLimitHolds() throws Exception {
    int port = echo(options.withDecoding(DecodeOptions.defaults().withMaxBodyBytes(500)));

    Outcome.of(Wire.TCP.client(port).exchange(stream(SMALL))).assertFailedAfter(List.of());

    assertThat(errors.take()).hasMessageContaining("500");
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void aConnectionOverTheCapIsRefusedUntilAnotherCloses(Wire wire) throws Exception {
    ArrowClient client =
        wire.client(start(wire.server(options.withMaxConnections(1)).exchange(in -> in)));
    Mailbox<RecordBatch> echoed = new Mailbox<>();
    Disposable first =
        client
            .exchange(stream(Flux.fromIterable(SMALL).concatWith(Mono.never())))
            .subscribe(echoed::add);
    echoed.take();

    assertThat(Outcome.of(client.exchange(stream(SMALL))).error()).isNotNull();
    assertKind(errors.take(), TransportException.Kind.OVERLOADED);

    first.dispose();
    // The server needs a moment to see the close. These tries end before the 2 s after which an
    // idle connection would give way anyway.
    Retry briefly = Retry.fixedDelay(5, Duration.ofMillis(250));
    assertThat(client.exchange(stream(SMALL)).collectList().retryWhen(briefly).block(PATIENCE))
        .isEqualTo(SMALL);
  }

  @Test
  void aHoarderGivesWayToANewcomer() throws Exception {
    var gauge = new Gauge();
    int port = echo(options.withMaxPartialBytes(1_000_000).withListener(gauge));
    byte[] large = Batches.bytes(Batches.list(1, 900_000));
    Socket hoarder = connect(port);
    hoarder.getOutputStream().write(large, 0, 800_000);
    Batches.awaitUntil(() -> gauge.bytesIn.get() == 800_000);
    List<RecordBatch> newcomer = Batches.list(3, 300_000);

    Outcome.of(Wire.TCP.client(port).exchange(stream(newcomer))).assertIs(newcomer);

    assertThat(errors.take()).hasMessageContaining("maxPartialBytes");
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  void theBudgetIsGivenBackByStreamsThatEndOrFail(Wire wire) throws Exception {
    var gauge = new Gauge();
    TransportOptions watched = options.withMaxPartialBytes(2_000_000).withListener(gauge);
    ArrowClient client = wire.client(start(wire.server(watched).receive(ArrowStream::batches)));

    assertThatThrownBy(() -> client.send(stream(Batches.list(1, 3_000_000))).block(PATIENCE))
        .isInstanceOf(refusalOn(wire));
    assertKind(errors.take(), TransportException.Kind.OVERLOADED);
    Batches.awaitUntil(() -> gauge.memory.get() == 0);

    client.send(stream(Batches.list(2, 1_500_000))).repeat(1).blockLast(PATIENCE);
    assertThat(gauge.peak).hasValueGreaterThanOrEqualTo(1_500_000);
    Batches.awaitUntil(() -> gauge.memory.get() == 0);
  }

  @Test
  void aPeerThatStallsInMidMessageIsDropped() throws Exception {
    Socket peer = connect(echo(options.withStallTimeout(SHORT)));

    peer.getOutputStream().write(Batches.bytes(SMALL), 0, 1_000);

    assertKind(errors.take(), TransportException.Kind.STALLED);
    byte[] reply = peer.getInputStream().readAllBytes();
    assertThatThrownBy(() -> Batches.decode(reply)).hasMessageContaining("truncated");
  }

  @Test
  void aPeerThatIsQuietBetweenMessagesIsLeftAlone() throws Exception {
    int port = echo(options.withStallTimeout(SHORT));
    Flux<RecordBatch> quiet =
        Flux.fromIterable(SMALL).concatWith(Mono.delay(SHORT.multipliedBy(2)).then(Mono.empty()));

    Outcome.of(Wire.TCP.client(port).exchange(stream(quiet))).assertIs(SMALL);
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "WEBFLUX", "FLIGHT"})
  void aQuietFeedInTheFileFormatIsLeftAlone(Wire wire) throws Exception {
    int port = start(wire.server(options.withStallTimeout(SHORT)).receive(Outcome.into(outcomes)));
    Flux<RecordBatch> quiet =
        Flux.fromIterable(SMALL).concatWith(Mono.delay(SHORT.multipliedBy(2)).then(Mono.empty()));
    TransportOptions file = options.withEncoding(EncodeOptions.defaults().withFormat(Format.FILE));

    wire.client(port, file, Certificates::client).send(stream(quiet)).block(PATIENCE);

    outcomes.take().assertIs(SMALL);
  }

  private int echo(TransportOptions guarded) {
    return start(Wire.TCP.server(guarded).exchange(in -> in));
  }

  /** WebFlux's client is Spring's own, with its own errors. */
  private static Class<? extends Throwable> refusalOn(Wire wire) {
    return wire == Wire.WEBFLUX ? WebClientResponseException.class : TransportException.class;
  }
}
