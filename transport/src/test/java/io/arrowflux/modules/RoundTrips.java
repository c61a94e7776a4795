package io.arrowflux.modules;

import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import java.util.function.IntFunction;
import reactor.core.publisher.Flux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** The program that {@link ModulePathTest} runs. */
final class RoundTrips {
  private static final String HOST = "127.0.0.1";

  record Row(long id) {}

  private RoundTrips() {}

  public static void main(String[] args) {
    HttpServer server = HttpServer.create().host(HOST);
    HttpClient client = HttpClient.create().host(HOST);
    long rows =
        echo(
                ArrowTcp.server(TcpServer.create().host(HOST), using(Compression.LZ4)),
                port -> ArrowTcp.client(TcpClient.create().host(HOST).port(port)))
            + echo(
                ArrowHttp.server(server),
                port -> ArrowHttp.client(client.port(port), "/", using(Compression.ZSTD)))
            + echo(
                ArrowWebSocket.server(server),
                port -> ArrowWebSocket.client(client.port(port), "/"));
    System.out.println(rows + " rows through " + ArrowClient.class.getModule().getName());
  }

  private static TransportOptions using(Compression compression) {
    return TransportOptions.defaults()
        .withEncoding(EncodeOptions.defaults().withCompression(compression));
  }

  private static long echo(Endpoint<ArrowServer> endpoint, IntFunction<ArrowClient> client) {
    Rows<Row> rows = Rows.of(Row.class);
    try (RunningServer server = endpoint.exchange(in -> in).bindNow()) {
      return client
          .apply(server.port())
          .exchange(rows.stream(Flux.range(0, 1000).map(Row::new)), rows::fromStream)
          .count()
          .block();
    }
  }
}
