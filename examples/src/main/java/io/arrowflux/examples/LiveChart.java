package io.arrowflux.examples;

import io.arrowflux.recording.Recording;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

/**
 * Records made-up prices, and serves a page that draws them live. Stop it and start it again: the
 * page goes on where it was.
 */
public final class LiveChart {
  /** One row of the feed. */
  public record Price(Instant at, String sym, double price) {}

  private static final List<String> SYMBOLS = List.of("ALFA", "BRAVO", "CHARLIE");

  private LiveChart() {}

  /** Arguments: the port to listen on, and a folder for the recording. */
  public static void main(String[] args) throws IOException {
    Recording recording =
        Recording.in(Path.of(args[1]))
            .withTimePerFile(Duration.ofMinutes(1))
            .withRetainedTime(Duration.ofMinutes(10));
    Mono<byte[]> page = Mono.just(page());
    HttpServer http =
        HttpServer.create()
            .host("127.0.0.1")
            .port(Integer.parseInt(args[0]))
            .route(
                routes ->
                    routes
                        .get(
                            "/",
                            (req, res) ->
                                res.header("Content-Type", "text/html").sendByteArray(page))
                        .get(
                            "/prices",
                            (req, res) ->
                                ArrowWebSocket.respond(req, res, Messages.SELF_CONTAINED)
                                    .sendResumable(recording.following())));
    try (RunningServer server = ArrowHttp.guarded(http, TransportOptions.defaults()).bindNow()) {
      System.out.println("Open http://127.0.0.1:" + server.port() + "/");
      recording.append(Rows.of(Price.class).stream(prices())).blockLast();
    }
  }

  private static Flux<Price> prices() {
    return Flux.interval(Duration.ofMillis(20))
        .onBackpressureDrop()
        .map(tick -> priceNow((int) (tick % SYMBOLS.size())));
  }

  /** A slow wave with some noise, which does not jump when the program restarts. */
  private static Price priceNow(int symbol) {
    Instant now = Instant.now();
    double wave = Math.sin(now.toEpochMilli() / (1_500.0 + 700 * symbol));
    return new Price(now, SYMBOLS.get(symbol), 100 + 4 * symbol + 3 * wave + Math.random());
  }

  private static byte[] page() throws IOException {
    try (InputStream in =
        Objects.requireNonNull(LiveChart.class.getResourceAsStream("live-chart.html"))) {
      return in.readAllBytes();
    }
  }
}
