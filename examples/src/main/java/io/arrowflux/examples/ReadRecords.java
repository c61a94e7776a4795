package io.arrowflux.examples;

import io.arrowflux.rows.Rows;
import io.arrowflux.transport.tcp.ArrowTcp;
import reactor.core.publisher.Mono;
import reactor.netty.tcp.TcpClient;

/** Reads a server's stream as records, which need name only the columns that they want. */
public final class ReadRecords {
  record Fill(double price, int qty) {}

  private ReadRecords() {}

  static Mono<Double> turnover(int port) {
    return ArrowTcp.client(TcpClient.create().host("127.0.0.1").port(port))
        .receive(Rows.of(Fill.class)::fromStream)
        .reduce(0.0, (sum, fill) -> sum + fill.price() * fill.qty());
  }

  /** Arguments: the port of {@link ServeRecords}. */
  public static void main(String[] args) {
    System.out.printf("turnover: %,.2f%n", turnover(Integer.parseInt(args[0])).block());
  }
}
