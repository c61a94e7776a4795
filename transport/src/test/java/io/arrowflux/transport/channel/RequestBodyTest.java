package io.arrowflux.transport.channel;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Watchdog;
import io.netty.channel.Channel;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.server.HttpServer;

/** Reactor Netty repeats a body's error when it lets go of the request, on whichever thread. */
class RequestBodyTest extends NetworkTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aResetFailsTheBodyOnce(boolean discardedMeanwhile) throws Exception {
    Mailbox<Channel> reading = new Mailbox<>();
    DisposableServer server =
        Channels.onNio(HttpServer.create().host("127.0.0.1"), null)
            .handle(
                (request, response) -> {
                  var operations = (ChannelOperations<?, ?>) request;
                  Channels.body(request.receiveObject(), request)
                      .doOnNext(chunk -> reading.add(operations.channel()))
                      .doOnError(
                          error -> {
                            if (discardedMeanwhile) {
                              onAnotherThread(operations::discard);
                            }
                          })
                      .subscribe(null, errors::add);
                  return Mono.never();
                })
            .bindNow();
    closing(server::disposeNow);
    Socket peer = connect(server.port());
    peer.getOutputStream()
        .write("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n1".getBytes(US_ASCII));
    Channel channel = reading.take();

    peer.setSoLinger(true, 0);
    peer.close();

    assertKind(errors.take(), TransportException.Kind.CONNECTION_LOST);
    Channels.nextTurn(channel).repeat(2).blockLast(PATIENCE);
    assertThat(Watchdog.takeFindings()).isEmpty();
  }

  /** Spins, since BlockHound allows an event loop no other wait, not even onSpinWait. */
  private static void onAnotherThread(Runnable task) {
    var done = CompletableFuture.runAsync(task, each -> new Thread(each).start());
    while (!done.isDone()) {}
  }
}
