package io.arrowflux.transport.tcp;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.unix.DomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Netty's epoll transport, which a user's own loops and domain sockets bring. */
@EnabledOnOs(OS.LINUX)
class NativeTransportTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(160, 100_000);

  @Test
  void ownEpollLoopsDeliverEverything() throws Exception {
    var loops = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
    closing(() -> loops.shutdownGracefully(0, 1, java.util.concurrent.TimeUnit.SECONDS).await());

    everythingArrives(
        TcpServer.create().host(Wire.HOST).runOn(loops),
        server -> TcpClient.create().remoteAddress(server::address).runOn(loops));
  }

  @Test
  void domainSocketsDeliverEverything(@TempDir Path folder) throws Exception {
    var sockets = new AtomicInteger();

    everythingArrives(
        TcpServer.create().bindAddress(() -> new DomainSocketAddress(folder + "/" + sockets.get())),
        server -> {
          sockets.incrementAndGet();
          return TcpClient.create().remoteAddress(server::address);
        });
  }

  private void everythingArrives(TcpServer tcp, Function<RunningServer, TcpClient> dial)
      throws InterruptedException {
    Function<ArrowServer, ArrowClient> connect =
        server -> ArrowTcp.client(dial.apply(closing(server.bindNow())));
    Endpoint<ArrowServer> endpoint = ArrowTcp.server(tcp, options);

    connect
        .apply(endpoint.receive(in -> Outcome.into(outcomes).apply(slow(in))))
        .send(stream(BATCHES))
        .block(PATIENCE);
    outcomes.take().assertIs(BATCHES);
    Outcome.of(connect.apply(endpoint.send(stream(BATCHES))).receive(in -> slow(in).batches()))
        .assertIs(BATCHES);
    Outcome.of(
            connect.apply(endpoint.exchange(NativeTransportTest::slow)).exchange(stream(BATCHES)))
        .assertIs(BATCHES);
  }

  private static ArrowStream slow(ArrowStream stream) {
    return stream.transform(
        all -> all.concatMap(batch -> Mono.just(batch).delayElement(Duration.ofMillis(2)), 0));
  }
}
