package io.arrowflux.examples;

import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/**
 * Keeps two columns of each incoming stream, re-batches it, and forwards it. Backpressure and
 * failures pass through in both directions.
 */
public final class SlimAndForward {
  private SlimAndForward() {}

  static RunningServer start(int port, int nextPort) {
    ArrowClient next = ArrowTcp.client(TcpClient.create().host("127.0.0.1").port(nextPort));
    return ArrowTcp.server(TcpServer.create().host("127.0.0.1").port(port))
        .receive(in -> next.send(in.select("sym", "price").rebatch(10_000)))
        .bindNow();
  }

  /** Arguments: the port to listen on, and the port to forward to. */
  public static void main(String[] args) {
    start(Integer.parseInt(args[0]), Integer.parseInt(args[1])).onDispose().block();
  }
}
