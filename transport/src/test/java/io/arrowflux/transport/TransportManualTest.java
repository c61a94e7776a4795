package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRoutes;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** The examples of the README and docs/transports.md. */
class TransportManualTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(3, 100);

  @Test
  void recordsOverTcp() {
    record Quote(String sym, double bid) {}
    Rows<Quote> rows = Rows.of(Quote.class);
    Flux<Quote> feed = Flux.range(0, 1_000_000).map(i -> new Quote("ABC", i));

    RunningServer server =
        ArrowTcp.server(TcpServer.create().host("127.0.0.1")).send(rows.stream(feed)).bindNow();
    ArrowClient client = ArrowTcp.client(TcpClient.create().host("127.0.0.1").port(server.port()));

    Flux<Quote> quotes = client.receive(rows::fromStream); // as fast as you ask for them

    closing(server);
    assertThat(quotes.count().block(PATIENCE)).isEqualTo(1_000_000);
  }

  @Test
  void routesOfYourOwn(@TempDir Path folder) {
    Path path = folder.resolve("latest.arrows");
    ArrowSource file = out -> ArrowFlux.read(path, out);
    HttpServer http =
        HttpServer.create().host("127.0.0.1").route(routes -> addRoutes(routes, path, file));

    RunningServer server = ArrowHttp.guarded(http, TransportOptions.defaults()).bindNow();

    var client = Wire.httpClient(closing(server).port());
    ArrowHttp.client(client, "/data").send(Batches.stream(BATCHES)).block(PATIENCE);
    Outcome.of(ArrowHttp.client(client, "/data").receive()).assertIs(BATCHES);
    Outcome.of(ArrowWebSocket.client(client, "/live").receive()).assertIs(BATCHES);
  }

  private static void addRoutes(HttpServerRoutes routes, Path path, ArrowSource file) {
    routes
        .get("/data", (req, res) -> ArrowHttp.respond(req, res).send(file))
        .post(
            "/data",
            (req, res) -> ArrowHttp.respond(req, res).receive(in -> ArrowFlux.write(path, in)))
        .get(
            "/live",
            (req, res) -> ArrowWebSocket.respond(req, res, Messages.SELF_CONTAINED).send(file));
  }
}
