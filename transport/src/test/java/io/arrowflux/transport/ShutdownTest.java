package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.netty.channel.Channel;
import java.net.ConnectException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServer;

class ShutdownTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(4, 100);

  private final Sinks.Empty<Void> goOn = Sinks.empty();
  private final Mailbox<RecordBatch> arrived = new Mailbox<>();
  private final Flux<RecordBatch> pausing =
      Flux.just(BATCHES.get(0))
          .concatWith(goOn.asMono().thenMany(Flux.fromIterable(BATCHES).skip(1)));

  @ParameterizedTest
  @EnumSource
  void aRunningStreamFinishesWithinTheGraceTime(Wire wire) throws Exception {
    RunningServer server = closing(wire.server(options).send(stream(pausing)).bindNow());
    download(wire, server);

    var stopped = server.shutdown(PATIENCE.multipliedBy(2)).toFuture();
    server.channel().closeFuture().await();
    assertThat(stopped).isNotDone();
    goOn.tryEmitEmpty().orThrow();

    outcomes.take().assertIs(BATCHES);
    assertThat(stopped).succeedsWithin(PATIENCE);
    assertThat(errors.soFar()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aDownloadThatOutlastsTheGraceTimeFails(Wire wire) throws Exception {
    RunningServer server = closing(wire.server(options).send(stream(pausing)).bindNow());
    download(wire, server);

    server.disposeNow(Duration.ofMillis(10));

    outcomes.take().assertFailedAfter(BATCHES.subList(0, 1));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WEBFLUX") // Spring's handlers are its own
  void anUploadThatOutlastsTheGraceTimeFailsAtBothEnds(Wire wire) throws Exception {
    RunningServer server =
        wire.server(options)
            .receive(
                in -> Outcome.into(outcomes).apply(in.transform(all -> all.doOnNext(arrived::add))))
            .bindNow();
    var sent = wire.client(closing(server).port()).send(stream(pausing)).toFuture();
    arrived.take();

    server.disposeNow(Duration.ofMillis(10));

    assertKind(outcomes.take().error(), TransportException.Kind.SHUTDOWN);
    assertKind(errors.take(), TransportException.Kind.SHUTDOWN);
    assertThat(sent)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withCauseInstanceOf(TransportException.class);
  }

  @Test
  void aStoppedServerRefusesConnectionsAndClosesIdleOnes() throws Exception {
    Mailbox<Channel> accepted = new Mailbox<>();
    HttpServer http =
        Wire.httpServer().doOnChannelInit((observer, channel, address) -> accepted.add(channel));
    RunningServer server = ArrowHttp.server(http, options).send(stream(BATCHES)).bindNow();
    int port = server.port();
    Socket idle = connect(port);
    Channels.nextTurn(accepted.take()).block(PATIENCE);
    Outcome.of(Wire.HTTP.client(port).receive()).assertIs(BATCHES);

    server.disposeNow(PATIENCE);

    assertThat(idle.getInputStream().read()).isEqualTo(-1);
    assertThat(server.isDisposed()).isTrue();
    assertThatThrownBy(() -> connect(port)).isInstanceOf(ConnectException.class);
  }

  private void download(Wire wire, RunningServer server) throws InterruptedException {
    Outcome.observe(wire.client(server.port()).receive().doOnNext(arrived::add))
        .subscribe(outcomes::add);
    arrived.take();
  }
}
