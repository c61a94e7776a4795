package io.arrowflux.examples;

import io.arrowflux.rows.Rows;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import reactor.core.publisher.Flux;
import reactor.netty.tcp.TcpServer;

/** Serves a Flux of records: each client gets them as an Arrow stream, at its own pace. */
public final class ServeRecords {
  private ServeRecords() {}

  static RunningServer start(int port, Flux<Trade> trades) {
    return ArrowTcp.server(TcpServer.create().host("127.0.0.1").port(port))
        .send(Rows.of(Trade.class).stream(trades))
        .bindNow();
  }

  /** Arguments: the port to listen on. */
  public static void main(String[] args) {
    start(Integer.parseInt(args[0]), Trade.generate(1_000_000)).onDispose().block();
  }
}
