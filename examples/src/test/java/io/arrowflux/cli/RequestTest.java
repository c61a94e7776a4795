package io.arrowflux.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** What {@code -H}, {@code --data} and a URL's password tell a server, and tell nobody else. */
class RequestTest {
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Seen(String method, String uri, HttpHeaders headers, byte[] body) {}

  private final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final DisposableServer server =
      HttpServer.create().host("127.0.0.1").handle(this::answer).bindNow();
  private final String address = "127.0.0.1:" + server.port();

  @AfterEach
  void stop() {
    server.disposeNow();
  }

  @ParameterizedTest
  @CsvSource({"cat, http", "cat, ws", "inspect, http", "validate, http"})
  void sendsEveryHeader(String command, String scheme) {
    Run.of(command, scheme + "://" + address, "-H", "x-tag: a, b", "-H", "X-Tag:Zoë: €").succeeds();

    assertThat(seen.get(0).headers.getAll("x-tag"))
        .map(value -> new String(value.getBytes(ISO_8859_1), UTF_8))
        .containsExactly("a, b", "Zoë: €");
  }

  @Test
  void targetGetsTheHeadersAndItsPassword() {
    Run.fed(Samples.stream(), "copy", "-", "http://ann:pw@" + address, "-H", "x-tag: a").succeeds();

    assertThat(seen.get(0).headers.get("x-tag")).isEqualTo("a");
    assertThat(seen.get(0).headers.get("authorization")).isEqualTo(basic("ann:pw"));
    assertThat(seen.get(0).body).isEqualTo(Samples.stream());
  }

  @ParameterizedTest
  @CsvSource({
    "http, ann:secret, ann:secret",
    "ws, ann:secret, ann:secret",
    "http, ann@example.org:se:c@ret, ann@example.org:se:c@ret",
    "http, ann:secret%2F+%C3%A9 100%, ann:secret/+é 100%",
    "http, secret, secret:"
  })
  void userAndPasswordAreBasicAuthentication(String scheme, String written, String meant) {
    Run run = Run.of("validate", scheme + "://" + written + "@" + address + "/a@b").succeeds();

    assertThat(seen.get(0).headers.get("authorization")).isEqualTo(basic(meant));
    assertThat(seen.get(0).headers.get("host")).isEqualTo(address);
    assertThat(run.stdout()).startsWith(scheme + "://" + address + "/a@b: valid");
  }

  @Test
  void passwordParameterIsSentButNotShown() {
    Run run = Run.of("validate", "http://" + address + "/?password=a%20b&db=x").succeeds();

    assertThat(seen.get(0).uri).isEqualTo("/?password=a%20b&db=x");
    assertThat(run.stdout()).startsWith("http://" + address + "/?password=***&db=x: valid");
  }

  @Test
  void headerTakesThePlaceOfThePassword() {
    Run.of("cat", "http://ann:pw@" + address, "-H", "Authorization: Bearer t").succeeds();

    assertThat(seen.get(0).headers.getAll("authorization")).containsExactly("Bearer t");
  }

  @Test
  void passwordDoesNotFollowARedirectToAnotherServer() {
    DisposableServer first =
        HttpServer.create()
            .host("127.0.0.1")
            .handle((request, response) -> response.sendRedirect("http://" + address + "/"))
            .bindNow();
    try {
      Run.of("cat", "http://ann:pw@127.0.0.1:" + first.port(), "-H", "x-key: k").succeeds();
    } finally {
      first.disposeNow();
    }

    assertThat(seen.get(0).headers.get("authorization")).isNull();
    assertThat(seen.get(0).headers.get("x-key")).isNull();
  }

  @Test
  void aHeaderGoesToOneServer() {
    String source = "http://localhost:" + address.replaceAll(".*:", "");

    Run.of(
            "copy",
            source,
            "http://" + address,
            "-H",
            "x-key: source",
            "--dst-header",
            "x-other: target")
        .succeeds();

    assertThat(seen).extracting(each -> each.headers.get("x-key")).containsExactly("source", null);
    assertThat(seen)
        .extracting(each -> each.headers.get("x-other"))
        .containsExactly(null, "target");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "validate|http://ann:secret@ADDRESS/refuse",
        "validate|http://ADDRESS/refuse?user=ann&password=secret",
        "demo|http://ann:secret@ADDRESS/refuse",
        "cat|ftp://ann:secret@ADDRESS/",
        "cat|http://ann:secret/x y@ADDRESS/",
        "cat|http://ann:x#secret@ADDRESS/",
        "cat|tcp://ann:secret@127.0.0.1",
        "cat|-|http://ann:secret@ADDRESS/",
        "http://ann:secret@ADDRESS/",
        "cat|-|--limit=http://ann:secret@ADDRESS/",
        "cat|-|-H|Authorization secret",
        "cat|-|-H|Authorization: secret\nx: y"
      })
  void noMessageHoldsTheSecret(String words) {
    Run run = Run.of((Object[]) words.replace("ADDRESS", address).split("\\|", -1));

    assertThat(run.exitCode()).isNotZero();
    assertThat(run.stdout() + run.stderr()).isNotEmpty().doesNotContain("secret");
  }

  @Test
  void dataIsPostedAndTheReplyRead() {
    Run run = Run.of("cat", "http://" + address, "--data", "SELECT 'é'").succeeds();

    assertThat(run.stdout()).isEqualTo(Samples.JSON);
    assertThat(seen.get(0).method).isEqualTo("POST");
    assertThat(seen.get(0).body).asString(UTF_8).isEqualTo("SELECT 'é'");
  }

  @Test
  void dataFromAFileGoesByteForByteToEachSource(@TempDir Path folder) throws IOException {
    byte[] query = {'a', '\r', '\n', 0, -1};
    Path file = Files.write(folder.resolve("query"), query);

    Run.of("validate", "http://" + address, "http://" + address, "--data", "@" + file).succeeds();

    assertThat(seen).extracting(Seen::body).containsExactly(query, query);
  }

  @Test
  void refusedQueryIsQuoted() {
    Run.of("cat", "http://" + address + "/refuse", "--data", "SELEC").failsWith("syntax error");
  }

  private Mono<Void> answer(HttpServerRequest request, HttpServerResponse response) {
    if (request.requestHeaders().contains("upgrade")) {
      seen.add(new Seen("GET", request.uri(), request.requestHeaders().copy(), new byte[0]));
      return ArrowWebSocket.respond(request, response, Messages.CONTINUOUS)
          .send(ArrowStream.of(Samples.SCHEMA, Flux.fromIterable(Samples.BATCHES)));
    }
    return request
        .receive()
        .aggregate()
        .asByteArray()
        .defaultIfEmpty(new byte[0])
        .flatMap(
            body -> {
              seen.add(
                  new Seen(
                      request.method().name(),
                      request.uri(),
                      request.requestHeaders().copy(),
                      body));
              return request.uri().startsWith("/refuse")
                  ? response.status(400).sendString(Mono.just("syntax error")).then()
                  : response.sendByteArray(Mono.just(Samples.stream())).then();
            });
  }

  private static String basic(String pair) {
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }
}
