package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.awaitUntil;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Watchdog;
import io.arrowflux.transport.testing.Wire;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.netty.Connection;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;
import reactor.test.publisher.TestPublisher;

/** A call that is cancelled just as its answer comes, as by a timeout, leaves nothing behind. */
class CancelledDialTest extends NetworkTest {
  private final Disposable.Swap call = Disposables.swap();
  private final Mailbox<Connection> answers = new Mailbox<>();

  @ParameterizedTest
  @EnumSource(names = {"HTTP", "HTTP2", "WEBSOCKET"})
  void justBeforeReactorNettyHandsItOver(Wire wire) throws Exception {
    assertLetsGo(wire, http -> http.doOnResponse((head, connection) -> cancelAt(connection)));
  }

  @ParameterizedTest
  @EnumSource(names = {"HTTP", "HTTP2", "WEBSOCKET"})
  void justAfter(Wire wire) throws Exception {
    assertLetsGo(wire, http -> http.mapConnect(dial -> dial.doOnNext(this::cancelAt)));
  }

  @Test
  void norIsAnUploadsFailureToConnectLogged() {
    TestPublisher<Connection> dial =
        TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);
    HttpClient http = HttpClient.create().mapConnect(real -> dial.mono());

    ArrowHttp.client(http, "/").send(stream(Batches.list(1, 10))).subscribe().dispose();
    dial.error(new IOException("refused"));

    assertThat(Watchdog.takeFindings()).isEmpty();
  }

  private void cancelAt(Connection answer) {
    call.dispose();
    answers.add(answer);
  }

  private void assertLetsGo(Wire wire, UnaryOperator<HttpClient> cancelling) throws Exception {
    var sourceCancelled = new CompletableFuture<Void>();
    var endless = Batches.endless(1_000).doOnCancel(() -> sourceCancelled.complete(null));
    int port = start(wire.server(options).send(stream(endless)));
    HttpClient http =
        cancelling
            .apply(Wire.httpClient(port))
            .protocol(wire == Wire.HTTP2 ? HttpProtocol.H2C : HttpProtocol.HTTP11);
    Flux<?> download =
        (wire == Wire.WEBSOCKET ? ArrowWebSocket.client(http, "/") : ArrowHttp.client(http, "/"))
            .receive();

    download.doOnSubscribe(subscription -> call.replace(subscription::cancel)).subscribe();

    var answer = (ChannelOperations<?, ?>) answers.take();
    assertThat(sourceCancelled).succeedsWithin(Batches.PATIENCE);
    awaitUntil(answer::isInboundCancelled); // which releases what was read
  }
}
