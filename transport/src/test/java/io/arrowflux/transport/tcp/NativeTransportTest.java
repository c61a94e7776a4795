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
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.handler.ssl.SslContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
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
    var loops = epollLoops();

    everythingArrives(
        TcpServer.create().host(Wire.HOST).runOn(loops),
        server -> TcpClient.create().remoteAddress(server::address).runOn(loops));
  }

  @Test
  void soDoTheyWithTls() throws Exception {
    SslContext serverTls = Certificates.server("TLSv1.3");
    SslContext clientTls = Certificates.client();
    var loops = epollLoops();

    everythingArrives(
        TcpServer.create().host(Wire.HOST).runOn(loops).secure(tls -> tls.sslContext(serverTls)),
        server ->
            TcpClient.create()
                .remoteAddress(server::address)
                .runOn(loops)
                .secure(tls -> tls.sslContext(clientTls)));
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

  private EventLoopGroup epollLoops() {
    var loops = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
    closing(() -> loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).await());
    return loops;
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
    // The request is half-closed at once, and each write of the reply has to wait.
    Outcome.of(
            connect
                .apply(endpoint.exchange(in -> afterAllOf(in, stream(BATCHES))))
                .exchange(stream(BATCHES.subList(0, 1)), in -> slow(in).batches()))
        .assertIs(BATCHES);
  }

  private static ArrowStream afterAllOf(ArrowStream request, ArrowStream reply) {
    return reply.transform(all -> request.batches().thenMany(all));
  }

  private static ArrowStream slow(ArrowStream stream) {
    return stream.transform(
        all -> all.concatMap(batch -> Mono.just(batch).delayElement(Duration.ofMillis(2)), 0));
  }
}
