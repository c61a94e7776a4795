package io.arrowflux.transport.websocket;

import static io.arrowflux.transport.testing.Batches.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Our WebSocket servers, as the JDK's own client sees them. */
class JdkClientTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(4, 200_000);

  private final Mailbox<byte[]> messages = new Mailbox<>();
  private final Mailbox<Integer> closeCodes = new Mailbox<>();
  private final Sinks.Empty<Void> opened = Sinks.empty();

  @Test
  void aContinuousStreamIsItsMessagesJoined() throws Exception {
    open(Wire.WEBSOCKET.server(options).send(onceOpen(stream(BATCHES))));

    assertThat(closeCodes.take()).isEqualTo(1000);
    var joined = new ByteArrayOutputStream();
    messages.soFar().forEach(joined::writeBytes);
    assertThat(Batches.decode(joined.toByteArray())).isEqualTo(BATCHES);
  }

  @Test
  void eachSelfContainedMessageLoadsAlone() throws Exception {
    open(Wire.WEBSOCKET_SELF_CONTAINED.server(options).send(onceOpen(stream(BATCHES))));

    assertThat(closeCodes.take()).isEqualTo(1000);
    assertThat(messages.soFar().stream().map(Batches::decode))
        .containsExactlyElementsOf(BATCHES.stream().map(List::of).toList());
  }

  @Test
  void aFailureClosesWithAnErrorCodeAfterTheSoundBatches() throws Exception {
    Flux<RecordBatch> failing =
        Flux.fromIterable(BATCHES).concatWith(Mono.error(new IllegalStateException()));
    open(Wire.WEBSOCKET_SELF_CONTAINED.server(options).send(onceOpen(stream(failing))));

    assertThat(closeCodes.take()).isEqualTo(1011);
    assertThat(messages.soFar()).hasSameSizeAs(BATCHES);
  }

  @Test
  void anUploadMayComeInLargeMessages() throws Exception {
    WebSocket socket = open(Wire.WEBSOCKET.server(options).receive(Outcome.into(outcomes)));

    socket.sendBinary(ByteBuffer.wrap(Batches.bytes(BATCHES.subList(0, 3))), true).join();
    socket.sendBinary(ByteBuffer.wrap(Batches.bytes(BATCHES.subList(3, 4))), true).join();
    socket.sendClose(1000, "").join();

    outcomes.take().assertIs(BATCHES);
    assertThat(closeCodes.take()).isEqualTo(1000);
  }

  @Test
  void badDataClosesWith1007() throws Exception {
    WebSocket socket = open(Wire.WEBSOCKET.server(options).receive(ArrowStream::batches));

    socket.sendBinary(ByteBuffer.wrap("{\"sym\": 1}".getBytes(UTF_8)), true).join();

    assertThat(closeCodes.take()).isEqualTo(1007);
    assertThat(errors.take()).hasMessageContaining("not Arrow");
  }

  /** The JDK's client now and then garbles what any server sends right behind the handshake. */
  private ArrowSource onceOpen(ArrowStream stream) {
    return out -> opened.asMono().then(Mono.defer(() -> out.apply(stream)));
  }

  private WebSocket open(ArrowServer server) {
    var listener =
        new WebSocket.Listener() {
          private final ByteArrayOutputStream message = new ByteArrayOutputStream();

          @Override
          public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer part, boolean last) {
            byte[] bytes = new byte[part.remaining()];
            part.get(bytes);
            message.writeBytes(bytes);
            if (last) {
              messages.add(message.toByteArray());
              message.reset();
            }
            socket.request(1);
            return null;
          }

          @Override
          public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
            closeCodes.add(code);
            return null;
          }
        };
    URI address = URI.create("ws://" + Wire.HOST + ":" + start(server) + "/");
    WebSocket socket =
        HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(address, listener).join();
    closing(socket::abort);
    opened.tryEmitEmpty().orThrow();
    return socket;
  }
}
