package io.arrowflux.examples;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.time.Duration;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.netty.tcp.TcpServer;

/** Feeds incoming batches to a slow store. The senders wait for it, so nothing piles up. */
public final class IngestSlowly {
  private IngestSlowly() {}

  static RunningServer start(int port, Function<RecordBatch, Mono<?>> store) {
    return ArrowTcp.server(TcpServer.create().host("127.0.0.1").port(port))
        .receive(in -> in.batches().concatMap(store))
        .bindNow();
  }

  /** Arguments: the port to listen on. */
  public static void main(String[] args) {
    start(Integer.parseInt(args[0]), IngestSlowly::printLater).onDispose().block();
  }

  private static Mono<Long> printLater(RecordBatch batch) {
    return Mono.delay(Duration.ofMillis(100))
        .doOnNext(tick -> System.out.println("stored " + batch.rowCount() + " rows"));
  }
}
