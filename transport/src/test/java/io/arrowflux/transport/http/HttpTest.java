package io.arrowflux.transport.http;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.resources.ConnectionProvider;

/** What HTTP adds to a stream, mostly as the JDK's own client sees it. */
class HttpTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(5, 100_000);
  private static final HttpClient JDK = HttpClient.newHttpClient();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          */*                                       | @.stream
          text/html                                 | @.stream
          @.stream                                  | @.stream
          @.stream; codecs="zstd, lz4"              | @.stream; codecs=zstd
          text/html, @.stream;CODECS=LZ4            | @.stream; codecs=lz4
          @.stream; codecs="brotli"                 | @.stream
          @.stream; q=0.5, @.file; codecs=lz4       | @.file; codecs=lz4
          @.file; q=0                               | @.stream
          """)
  void theFormatAndCodecFollowTheAcceptHeader(String accept, String type) throws Exception {
    int port = start(Wire.HTTP.server(options).send(stream(BATCHES)));

    var response =
        call(to(port).header("Accept", accept.replace("@", "application/vnd.apache.arrow")));

    assertThat(response.headers().firstValue("Content-Type"))
        .contains(type.replace("@", "application/vnd.apache.arrow"));
    assertThat(Batches.decode(response.body())).isEqualTo(BATCHES);
    assertThat(response.body().length < 100_000).isEqualTo(type.contains("codecs"));
  }

  @Test
  void anUploadIsAnsweredOnceItIsStored() throws Exception {
    int port = start(Wire.HTTP.server(options).receive(Outcome.into(outcomes)));

    assertThat(post(port, Batches.bytes(BATCHES)).statusCode()).isEqualTo(204);
    outcomes.take().assertIs(BATCHES);
  }

  @Test
  void aBadUploadIsStatus400WithTheReason() throws Exception {
    int port = start(Wire.HTTP.server(options).receive(ArrowStream::batches));

    var response = post(port, "sym,price\nABC,1\n".getBytes(UTF_8));

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/plain");
    assertThat(response.body()).asString(UTF_8).contains("not Arrow", "sym,price");
  }

  @Test
  void anUploadOverTheLimitIsStatus413() throws Exception {
    int port =
        start(Wire.HTTP.server(options.withMaxMessageBytes(1_000)).receive(ArrowStream::batches));

    assertThat(post(port, Batches.bytes(BATCHES)).statusCode()).isEqualTo(413);
  }

  @Test
  void anEarlyFailureIsStatus500AndKeepsItsTextOnTheServer() throws Exception {
    int port = start(Wire.HTTP.server(options).send(out -> Mono.error(new IOException("secret"))));

    var response = call(to(port));

    assertThat(response.statusCode()).isEqualTo(500);
    assertThat(response.body()).asString(UTF_8).doesNotContain("secret");
    assertThat(errors.take()).hasMessage("secret");
  }

  @Test
  void aLateFailureAbortsTheResponse() {
    Flux<RecordBatch> failing =
        Flux.fromIterable(BATCHES).concatWith(Mono.error(new IllegalStateException()));
    int port = start(Wire.HTTP.server(options).send(stream(failing)));

    assertThatThrownBy(() -> call(to(port))).isInstanceOf(IOException.class);
  }

  @Test
  void theWrongMethodIsStatus405() throws Exception {
    int port = start(Wire.HTTP.server(options).send(stream(BATCHES)));

    var response = post(port, new byte[0]);

    assertThat(response.statusCode()).isEqualTo(405);
    assertThat(response.headers().firstValue("Allow")).contains("GET, HEAD");
  }

  @Test
  void ourClientQuotesTheBodyOfAnErrorStatusOnOneLine() {
    int port = answering(503, "<h1>Back\r\n\u001bsoon</h1>" + "x".repeat(100_000));

    assertThat(Outcome.of(Wire.HTTP.client(port).receive()).error())
        .isInstanceOfSatisfying(TransportException.class, e -> assertThat(e.status()).hasValue(503))
        .hasMessageContaining("<h1>Back soon</h1>")
        .message()
        .hasSizeLessThan(1_000);
  }

  @Test
  void ourClientNamesAPageThatClaimsSuccess() {
    int port = answering(200, "<html>Please log in</html>");

    Throwable error = Outcome.of(Wire.HTTP.client(port).receive()).error();

    assertKind(error, ArrowException.Kind.NOT_ARROW);
    assertThat(error).hasMessageContaining("Please log in");
  }

  @Test
  void ourClientReusesItsPooledConnection() {
    Set<SocketAddress> clients = ConcurrentHashMap.newKeySet();
    var server =
        Wire.httpServer()
            .handle(
                (request, response) -> {
                  clients.add(request.remoteAddress());
                  var endpoint = ArrowHttp.respond(request, response);
                  return request.method().name().equals("GET")
                      ? endpoint.send(stream(BATCHES))
                      : endpoint.exchange(in -> in);
                });
    int port = start(ArrowHttp.guarded(server, options));
    ConnectionProvider pool = ConnectionProvider.create("one", 1);
    closing(pool::dispose);
    ArrowClient client =
        ArrowHttp.client(
            reactor.netty.http.client.HttpClient.create(pool).host(Wire.HOST).port(port), "/");

    for (int round = 0; round < 3; round++) {
      Outcome.of(client.receive()).assertIs(BATCHES);
      Outcome.of(client.exchange(stream(BATCHES))).assertIs(BATCHES);
      client.send(stream(BATCHES.subList(0, 0))).block(PATIENCE);
    }

    assertThat(clients).hasSize(1);
  }

  private int answering(int status, String body) {
    var server =
        Wire.httpServer().handle((in, out) -> out.status(status).sendString(Mono.just(body)));
    return start(ArrowHttp.guarded(server, options));
  }

  private static HttpRequest.Builder to(int port) {
    return HttpRequest.newBuilder(URI.create("http://" + Wire.HOST + ":" + port + "/"));
  }

  private static HttpResponse<byte[]> post(int port, byte[] body) throws Exception {
    return call(to(port).POST(BodyPublishers.ofByteArray(body)));
  }

  private static HttpResponse<byte[]> call(HttpRequest.Builder request) throws Exception {
    return JDK.send(request.timeout(PATIENCE).build(), BodyHandlers.ofByteArray());
  }
}
