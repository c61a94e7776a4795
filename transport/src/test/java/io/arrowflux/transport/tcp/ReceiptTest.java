package io.arrowflux.transport.tcp;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Between our client and our server, success means stored. */
class ReceiptTest extends NetworkTest {
  private static final Duration SHORT = Duration.ofMillis(600);
  private static final List<RecordBatch> BATCHES = Batches.list(200, 100);

  private final AtomicInteger stored = new AtomicInteger();

  @ParameterizedTest
  @EnumSource
  void aSlowStoreThatFailsLateFailsTheSender(Wire wire) {
    assertThatThrownBy(() -> upload(wire, 120).block(PATIENCE)).hasMessageNotContaining("secret");
    assertThat(stored).hasValue(120);
  }

  @ParameterizedTest
  @EnumSource
  void aSlowStoreIsWaitedFor(Wire wire) {
    upload(wire, Integer.MAX_VALUE).block(PATIENCE);

    assertThat(stored).hasValue(BATCHES.size());
  }

  @Test
  void theSenderHearsWhyItsDataWasRefused() {
    int port = start(Wire.TCP.server(options).receive(in -> in.select("nothing").batches()));

    assertThatThrownBy(() -> Wire.TCP.client(port).send(stream(BATCHES)).block(PATIENCE))
        .hasMessageContaining("no column is named")
        .isInstanceOfSatisfying(
            TransportException.class, refusal -> assertThat(refusal.status()).hasValue(400));
  }

  @Test
  void aForeignClientIsSentNothing() throws Exception {
    Socket peer = connect(start(Wire.TCP.server(options).receive(Outcome.into(outcomes))));

    peer.getOutputStream().write(Batches.bytes(BATCHES));

    assertThat(peer.getInputStream().readAllBytes()).isEmpty();
    outcomes.take().assertIs(BATCHES);
  }

  @Test
  void aServerThatNeitherAnswersNorClosesIsNoSuccess() throws Exception {
    var server = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));

    var sent = impatient(Wire.TCP, server.getLocalPort()).send(stream(BATCHES)).toFuture();

    assertThat(Batches.decode(closing(server.accept()).getInputStream().readAllBytes()))
        .isEqualTo(BATCHES);
    assertThat(sent)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .havingCause()
        .isInstanceOfSatisfying(
            TransportException.class,
            silence -> assertThat(silence.kind()).isEqualTo(TransportException.Kind.STALLED));
  }

  @Test
  void aForeignServerThatClosesInOrderIsASuccess() throws Exception {
    var server = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    var sent = Wire.TCP.client(server.getLocalPort()).send(stream(BATCHES)).toFuture();
    try (Socket peer = server.accept()) {
      peer.getInputStream().readAllBytes();
    }

    assertThat(sent).succeedsWithin(PATIENCE);
  }

  @Test
  void aPromiseThatIsNotKeptIsAFailure() throws Exception {
    var server = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));

    var sent = Wire.TCP.client(server.getLocalPort()).send(stream(BATCHES)).toFuture();
    try (Socket peer = server.accept()) {
      peer.getOutputStream().write("arrowflux receipt 1\n".getBytes(UTF_8));
      peer.getInputStream().readAllBytes();
    }

    assertThat(sent).failsWithin(PATIENCE);
  }

  private Mono<Void> upload(Wire wire, int failingBatch) {
    Function<RecordBatch, Mono<Long>> store =
        batch ->
            stored.incrementAndGet() == failingBatch
                ? Mono.error(new IOException("secret"))
                : Mono.delay(stored.get() == 100 ? SHORT.plusMillis(100) : Duration.ofMillis(1));
    Sinks.Empty<Void> begun = Sinks.empty();
    int port =
        start(
            wire.server(options)
                .receive(
                    in -> in.batches().doOnNext(any -> begun.tryEmitEmpty()).concatMap(store, 0)));
    // The timeout starts at the stream's end, and is not meant to cover the server's start.
    return impatient(wire, port)
        .send(stream(Flux.fromIterable(BATCHES).concatWith(begun.asMono().then(Mono.empty()))));
  }

  private ArrowClient impatient(Wire wire, int port) {
    return wire.client(port, options.withCloseTimeout(SHORT), Certificates::client);
  }
}
