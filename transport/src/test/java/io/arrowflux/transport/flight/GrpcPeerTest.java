package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Wire;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.util.retry.Retry;

/** Against gRPC's own library, and through nginx. The variable is a folder with both programs. */
@EnabledIfEnvironmentVariable(named = "GRPC_PEERS", matches = ".+")
class GrpcPeerTest extends FlightNetworkTest {
  private final FlightService small =
      getting((call, ticket) -> FlightData.from(Batches.stream(Batches.list(2, 100))));

  @Test
  void anEarlyFailureCanBeRetried() throws Exception {
    var calls = new AtomicInteger();
    FlightService shaky =
        getting(
            (call, ticket) ->
                calls.incrementAndGet() < 3
                    ? Flux.error(FlightStatus.UNAVAILABLE.because("not yet"))
                    : small.doGet(call, ticket));

    assertThat(lines(grpc("retry", portOf(shaky)))).containsExactly("3");
  }

  @Test
  void aLargeBatchIsCutToTheUsualLimit() throws Exception {
    RecordBatch large = RecordBatch.concat(Batches.list(80, 100_000));

    List<String> bytes =
        lines(grpc("sizes", portOf(getting((call, ticket) -> Flux.just(FlightData.of(large))))));

    assertThat(Long.parseLong(bytes.get(0))).isGreaterThan(8_000_000);
  }

  @Test
  void headersDoNotWaitForTheFirstMessage() throws Exception {
    FlightService quiet =
        getting(
            (call, ticket) -> {
              call.addHeaders(FlightHeaders.EMPTY.with("x-query", "7"));
              return Flux.never();
            });

    assertThat(lines(grpc("early_headers", portOf(quiet)))).containsExactly("7");
  }

  @Test
  void oversizedHeadersFailOnlyTheirCall() throws Exception {
    FlightService slow =
        getting(
            (call, ticket) ->
                FlightData.from(
                    Batches.stream(
                        Flux.fromIterable(BATCHES).delayElements(Duration.ofMillis(500)))));

    assertThat(lines(grpc("large_headers", portOf(slow))))
        .containsExactly("served", "refused", "refused", "3");
  }

  @Test
  void healthNeedsNoTokenAndTellsOfTheShutdown() throws Exception {
    RunningServer server =
        closing(
            ArrowFlight.server(Wire.httpServer(), options)
                .withAuthenticator(FlightAuthenticator.ofToken("t", "ann"))
                .serve(small)
                .bindNow());
    BufferedReader statuses = grpc("health", server.port()).inputReader();

    assertThat(List.of(statuses.readLine(), statuses.readLine())).containsExactly("1", "1");
    server.shutdown(Batches.PATIENCE).block();

    assertThat(statuses.readLine()).isEqualTo("2");
  }

  @Test
  void aRollingRestartUnderLoadFailsNoCall() throws Exception {
    var calls = new AtomicIntegerArray(2);
    IntFunction<FlightService> counting =
        i ->
            getting(
                (call, ticket) -> {
                  calls.incrementAndGet(i);
                  return small
                      .doGet(call, ticket)
                      .delayElements(Duration.ofMillis(ticket.text().isEmpty() ? 5 : 300));
                });
    List<RunningServer> servers = List.of(bind(0, counting.apply(0)), bind(0, counting.apply(1)));
    int[] ports = servers.stream().mapToInt(RunningServer::port).toArray();
    Process load = grpc("rolling", ports[0], ports[1]);

    for (int each : new int[] {0, 1}) {
      Batches.awaitUntil(() -> calls.get(0) > 100 && calls.get(1) > 100);
      Flux<FlightData> download = clientOf(ports[each]).doGet(Payload.of("slow")).cache();
      download.blockFirst();
      servers.get(each).shutdown(Batches.PATIENCE).block();
      assertThat(all(download)).hasSize(3);
      calls.set(each, 0);
      bind(ports[each], counting.apply(each));
    }
    Batches.awaitUntil(() -> calls.get(1) > 100);
    load.getOutputStream().close();

    assertThat(lines(load)).containsExactly("[]");
  }

  @Test
  void callsThatAProxyTurnsDownAreMadeAgain(@TempDir Path folder) throws Exception {
    int upstream = portOf(small);
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(
        folder.resolve("nginx.conf"),
        """
    user nobody nogroup; daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
      upstream flight { server 127.0.0.1:%d; keepalive 16; }
      server { listen 127.0.0.1:%d; http2 on; keepalive_requests 200; location / { grpc_pass grpc://flight; } }
    }
    """
            .formatted(upstream, port));
    run("nginx", "-e", "stderr", "-p", folder.toString(), "-c", "nginx.conf");
    FlightClient client = clientOf(port);
    client.doGet(Payload.EMPTY).retryWhen(Retry.fixedDelay(50, Duration.ofMillis(100))).blockLast();

    assertThat(Flux.range(0, 3_200).flatMap(i -> client.doGet(Payload.EMPTY), 16).count().block())
        .isEqualTo(3 * 3_200);
  }

  @Test
  void ourPingsKeepToTheRules() throws Exception {
    int port = Integer.parseInt(grpc("slow_server").inputReader().readLine());

    assertThat(clientOf(port).doAction("wait", Payload.EMPTY).count().block()).isEqualTo(1);
  }

  private int portOf(FlightService service) {
    return bind(0, service).port();
  }

  private RunningServer bind(int port, FlightService service) {
    return closing(
        ArrowFlight.server(Wire.httpServer().port(port), options).serve(service).bindNow());
  }

  private Process grpc(String job, int... ports) throws IOException {
    return run(
        "python",
        Stream.concat(
                Stream.of("src/test/resources/grpc_peer.py", job),
                IntStream.of(ports).mapToObj(String::valueOf))
            .toArray(String[]::new));
  }

  private Process run(String program, String... arguments) throws IOException {
    var builder = new ProcessBuilder(Path.of(System.getenv("GRPC_PEERS"), program).toString());
    builder.command().addAll(List.of(arguments));
    Process peer = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    closing(peer::destroy);
    return peer;
  }

  private static List<String> lines(Process peer) {
    return peer.inputReader().lines().toList();
  }
}
