package io.arrowflux.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** {@code serve} and the network sources and targets, against each other. */
class NetworkTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyClientGetsTheWholeSourceEvenFromStdin(Protocol protocol) {
    try (Run server =
        Run.fed(Samples.stream(), "serve", "-", "--port", 0, "--protocol", protocol)) {
      String url = url(protocol, server.address(), "stream");

      assertThat(Run.of("cat", url).succeeds().stdout()).isEqualTo(Samples.JSON);
      assertThat(Run.of("copy", url, "-", "--chunk-size", 7).succeeds().bytes())
          .isEqualTo(Samples.stream());
      assertThat(Run.of("inspect", url).succeeds().stdout())
          .containsPattern(
              "(?s)sym: utf8.*schema +0 .*batch +2 +248 +256 +234.*batch +1 +248 +192 +179.*end");

      server.interrupt();
      server.succeeds();
    }
  }

  @ParameterizedTest
  @EnumSource
  void sourceThatBreaksFailsTheClientAndIsReported(Protocol protocol) throws IOException {
    Path broken = Files.write(folder.resolve("broken"), Samples.broken());
    try (Run server = Run.of("serve", broken, "--port", 0, "--protocol", protocol)) {
      Run cat = Run.of("cat", url(protocol, server.address(), "broken")).failsWith("");

      assertThat(cat.stdout()).isEqualTo(Samples.JSON);
      server.awaitStderr("Internal Server Error");
    }
  }

  @ParameterizedTest
  @EnumSource
  void copiesToAServer(Protocol protocol) {
    var arrived = new CompletableFuture<List<RecordBatch>>();
    try (RunningServer server = receiver(protocol, arrived)) {
      Run.fed(Samples.stream(), "copy", "-", url(protocol, "127.0.0.1:" + server.port(), "in"))
          .succeeds();

      assertThat(arrived).succeedsWithin(PATIENCE).isEqualTo(Samples.BATCHES);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cat", "inspect"})
  void httpErrorIsQuoted(String command) {
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .handle(
                (request, response) -> response.status(404).sendString(Mono.just("no such table")))
            .bindNow();
    try {
      Run run = Run.of(command, "http://127.0.0.1:" + server.port() + "/t").failsWith("404");

      assertThat(run.stderr()).contains("no such table");
    } finally {
      server.disposeNow();
    }
  }

  @Test
  void httpSourceFollowsARedirect() {
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .route(
                routes ->
                    routes
                        .get("/old", (request, response) -> response.sendRedirect("/new"))
                        .get(
                            "/new",
                            (request, response) ->
                                response.sendByteArray(Mono.just(Samples.stream()))))
            .bindNow();
    try {
      assertThat(Run.of("cat", "http://127.0.0.1:" + server.port() + "/old").succeeds().stdout())
          .isEqualTo(Samples.JSON);
    } finally {
      server.disposeNow();
    }
  }

  @Test
  void serveRefusesAMissingFileBeforeItListens() {
    assertThat(
            Run.of("serve", folder.resolve("absent"), "--port", 0)
                .failsWith("no such file")
                .stdout())
        .isEmpty();
  }

  @Test
  void portInUseIsNamed() {
    try (Run first = Run.of("echo", "--port", 0)) {
      String address = first.address();

      Run.of("echo", "--port", address.substring(address.indexOf(':') + 1)).failsWith(address);
    }
  }

  private static String url(Protocol protocol, String address, String flight) {
    return protocol == Protocol.FLIGHT
        ? "grpc://" + address + "/" + flight
        : protocol.name().toLowerCase(Locale.ROOT) + "://" + address;
  }

  private static RunningServer receiver(
      Protocol protocol, CompletableFuture<List<RecordBatch>> arrived) {
    return protocol
        .server("127.0.0.1", 0, OptionalInt.empty(), TransportOptions.defaults())
        .receive(in -> in.batches().collectList().doOnNext(arrived::complete))
        .bindNow();
  }
}
