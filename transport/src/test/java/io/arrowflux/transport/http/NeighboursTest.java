package io.arrowflux.transport.http;

import static io.arrowflux.transport.testing.Batches.stream;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Relay;
import io.arrowflux.transport.testing.Wire;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** HTTP as other servers, proxies and browsers speak it, byte for byte. */
class NeighboursTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(5, 100_000);
  private static final String BODY = text(Batches.bytes(BATCHES));
  private static final String UNFINISHED = text(Batches.unfinished(BATCHES));
  private static final String GZIP = "Content-Encoding: gzip\r\n";

  @Test
  void aGzippedResponseIsReadWithAllItsMembers() throws Exception {
    String members = gzip(UNFINISHED.substring(0, 999)) + gzip(UNFINISHED.substring(999));

    download(ok(GZIP, gzip(BODY))).assertIs(BATCHES);
    download(ok(GZIP, members)).assertIs(BATCHES);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 8, 9, 10})
  void gzipThatIsCutIsAFailureEvenBetweenMessages(int missing) throws Exception {
    String whole = gzip(UNFINISHED);

    Outcome outcome = download(ok(GZIP, whole.substring(0, whole.length() - missing)));

    assertKind(outcome.error(), ArrowException.Kind.TRUNCATED);
  }

  @Test
  void anEncodingThatCannotBeReadIsNamed() throws Exception {
    assertThat(download(ok("Content-Encoding: br\r\n", BODY)).error()).hasMessageContaining("br");
    assertKind(download(ok(GZIP, BODY)).error(), ArrowException.Kind.MALFORMED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"100 Continue", "102 Processing", "103 Early Hints\r\nLink: </a>"})
  void interimAnswersAreSkipped(String interim) throws Exception {
    download(("HTTP/1.1 " + interim + "\r\n\r\n").repeat(3) + ok("", BODY)).assertIs(BATCHES);
  }

  @Test
  void aDatabasesProgressMayFillTheHeaders() throws Exception {
    download(ok("X-Progress: {\"read_rows\":\"1\"}\r\n".repeat(5_000), BODY)).assertIs(BATCHES);
  }

  @ParameterizedTest
  @EnumSource(names = {"HTTP", "WEBFLUX"})
  void aResponseThatAProxyHasCompletedNeedsItsEndMarkerIfAsked(Wire wire) throws Exception {
    String proxied = "HTTP/1.1 200 OK\r\n" + chunked(UNFINISHED);
    TransportOptions strict = options.withRequireEndMarker(true);

    Outcome.of(wire.client(answering(proxied)).receive()).assertIs(BATCHES);
    Outcome.of(wire.client(answering(proxied), strict, () -> null).receive())
        .assertFailedAfter(BATCHES);
  }

  @ParameterizedTest
  @EnumSource(names = {"HTTP", "WEBFLUX"})
  void aRequestThatAProxyHasCompletedNeedsItsEndMarkerIfAsked(Wire wire) throws Exception {
    int port =
        start(wire.server(options.withRequireEndMarker(true)).receive(Outcome.into(outcomes)));

    assertThat(ask(port, "POST / HTTP/1.1\r\nConnection: close\r\n" + chunked(UNFINISHED)))
        .startsWith("HTTP/1.1 400");
    outcomes.take().assertFailedAfter(BATCHES);
  }

  @Test
  void aQueryIsPosted() throws Exception {
    Mailbox<String> queries = new Mailbox<>();
    var database =
        Wire.httpServer()
            .handle(
                (request, response) ->
                    request
                        .receive()
                        .aggregate()
                        .asString()
                        .doOnNext(query -> queries.add(request.method() + " " + query))
                        .then(ArrowHttp.respond(request, response).send(stream(BATCHES))));
    int port = start(ArrowHttp.guarded(database, options));
    ArrowClient client = ArrowHttp.query(Wire.httpClient(port), "/", bytes("SELECT 1"), options);

    Outcome.of(client.receive().repeat(1).skip(BATCHES.size())).assertIs(BATCHES);

    assertThat(queries.soFar()).containsExactly("POST SELECT 1", "POST SELECT 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Connection: keep-alive\r\n"})
  void anHttp10ClientGetsNoChunks(String header) throws Exception {
    int port = start(Wire.HTTP.server(options).send(stream(BATCHES)));

    String[] answer = ask(port, "GET / HTTP/1.0\r\n" + header + "\r\n").split("\r\n\r\n", 2);

    assertThat(answer[0]).doesNotContainIgnoringCase("chunked");
    assertThat(Batches.decode(bytes(answer[1]))).isEqualTo(BATCHES);
  }

  @Test
  void anHttp10ClientSeesAFailure() throws Exception {
    Flux<RecordBatch> failing =
        Flux.fromIterable(BATCHES).concatWith(Mono.error(new IllegalStateException()));
    int port = start(Wire.HTTP.server(options).send(stream(failing)));

    String body = ask(port, "GET / HTTP/1.0\r\n\r\n").split("\r\n\r\n", 2)[1];

    assertThatThrownBy(() -> Batches.decode(bytes(body))).hasMessageContaining("truncated");
  }

  @ParameterizedTest
  @CsvSource({
    "@.stream;q=0, 406",
    "'*/*, @.stream;q=0.0', 406",
    "'application/json, */*;q=0', 406",
    "'@.stream;q=0, @.file', 200",
    "'*/*;q=0, @.stream;q=0.1', 200"
  })
  void aClientThatRefusesArrowGetsNone(String accept, int status) throws Exception {
    int port = start(Wire.HTTP.server(options).send(stream(List.of())));
    String header = "Accept: " + accept.replace("@", "application/vnd.apache.arrow");

    assertThat(ask(port, "GET / HTTP/1.1\r\nConnection: close\r\n" + header + "\r\n\r\n"))
        .startsWith("HTTP/1.1 " + status)
        .contains("vary: Accept");
  }

  @ParameterizedTest
  @CsvSource({
    "feed.test:8080, http://feed.test:8080,       '',                     101",
    "feed.test,      https://FEED.test,           '',                     101",
    "feed.test:80,   http://feed.test,            '',                     101",
    "[::1]:8080,     http://[::1]:8080,           '',                     101",
    "feed.test:8080, http://feed.test:8081,       '',                     403",
    "feed.test,      http://feed.test.other.test, '',                     403",
    "feed.test,      null,                        '',                     403",
    "feed.test,      https://app.test,            https://App.test:443/,  101",
    "feed.test,      http://app.test,             https://app.test,       403",
    "feed.test,      https://app.test,            *,                      101"
  })
  void aWebSocketIsForPagesOfItsOwnOrAListedOrigin(
      String host, String origin, String listed, int status) throws Exception {
    TransportOptions allowing = listed.isEmpty() ? options : options.withAllowedOrigins(listed);
    Socket page = connect(start(Wire.WEBSOCKET.server(allowing).send(stream(List.of()))));

    page.getOutputStream()
        .write(
            bytes(
                "GET / HTTP/1.1\r\nHost: %s\r\nOrigin: %s\r\n".formatted(host, origin)
                    + "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                    + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"));

    assertThat(text(page.getInputStream().readNBytes(12))).isEqualTo("HTTP/1.1 " + status);
  }

  @Test
  void anOriginWithoutASchemeIsAMistake() {
    assertThatThrownBy(() -> options.withAllowedOrigins("app.test"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  private Outcome download(String answer) throws IOException {
    return Outcome.of(Wire.HTTP.client(answering(answer)).receive());
  }

  private int answering(String answer) throws IOException {
    var listener = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Relay.inBackground(
        () -> {
          try (Socket peer = listener.accept()) {
            var head = new BufferedReader(new InputStreamReader(peer.getInputStream(), ISO_8859_1));
            while (!head.readLine().isEmpty()) {}
            peer.getOutputStream().write(bytes(answer));
          }
        });
    return listener.getLocalPort();
  }

  private String ask(int port, String request) throws IOException {
    Socket peer = connect(port);
    peer.getOutputStream().write(bytes(request));
    return text(peer.getInputStream().readAllBytes());
  }

  private static String ok(String headers, String body) {
    return "HTTP/1.1 200 OK\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(headers, body.length(), body);
  }

  private static String chunked(String body) {
    return "Content-Type: %s\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n"
        .formatted(ArrowHttp.STREAM_TYPE, body.length(), body);
  }

  private static String gzip(String plain) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(bytes(plain));
    }
    return packed.toString(ISO_8859_1);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  @Test
  void ourWebSocketClientPassesAProxyThatChangesTheHost() {
    int port = start(Wire.WEBSOCKET.server(options).send(stream(List.of())));
    var behindProxy =
        reactor.netty.http.client.HttpClient.create()
            .headers(headers -> headers.set("Host", "backend.test"));

    assertThat(
            ArrowWebSocket.client(behindProxy, "ws://127.0.0.1:" + port)
                .receive()
                .collectList()
                .block(Batches.PATIENCE))
        .isEmpty();
  }
}
