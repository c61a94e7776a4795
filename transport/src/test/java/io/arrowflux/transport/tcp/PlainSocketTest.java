package io.arrowflux.transport.tcp;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Peers that know nothing of us: a blocking socket and the IPC format. */
class PlainSocketTest extends NetworkTest {
  private static final List<RecordBatch> BATCHES = Batches.list(20, 1_000);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPeerIsAnsweredWhetherOrNotItHalfCloses(boolean halfCloses) throws Exception {
    Socket peer = connect(start(Wire.TCP.server(options).exchange(in -> in)));

    peer.getOutputStream().write(Batches.bytes(BATCHES));
    if (halfCloses) {
      peer.shutdownOutput();
    }

    assertThat(peer.getInputStream().readAllBytes()).isEqualTo(Batches.bytes(BATCHES));
  }

  @Test
  void aPeerThatWritesAndLeavesLosesNoTailToASlowSink() throws Exception {
    var server =
        Wire.TCP
            .server(options)
            .receive(
                in ->
                    Outcome.observe(in.batches().delayElements(Duration.ofMillis(5)))
                        .doOnNext(outcomes::add));

    try (Socket peer = connect(start(server))) {
      peer.getOutputStream().write(Batches.bytes(BATCHES));
    }

    outcomes.take().assertIs(BATCHES);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMissingEndMarkerIsAFailureUnlessAllowed(boolean required) throws Exception {
    var server =
        Wire.TCP.server(options.withRequireEndMarker(required)).receive(Outcome.into(outcomes));
    Socket peer = connect(start(server));

    peer.getOutputStream().write(Batches.unfinished(BATCHES));
    peer.shutdownOutput();

    Outcome outcome = outcomes.take();
    if (required) {
      outcome.assertFailedAfter(BATCHES);
      assertKind(outcome.error(), ArrowException.Kind.TRUNCATED);
    } else {
      outcome.assertIs(BATCHES);
    }
  }

  @Test
  void aFailureShowsEvenToAReaderThatNeedsNoEndMarker() throws Exception {
    Flux<RecordBatch> failing =
        Flux.fromIterable(BATCHES).concatWith(Mono.error(new IllegalStateException()));
    Socket peer = connect(start(Wire.TCP.server(options).send(stream(failing))));

    byte[] received = peer.getInputStream().readAllBytes();

    byte[] whole = Batches.bytes(BATCHES);
    assertThat(received).startsWith(Arrays.copyOf(whole, whole.length - Long.BYTES));
    assertThatThrownBy(() -> Batches.decode(received)).hasMessageContaining("truncated");
  }

  @Test
  void aCallThatIsCancelledWhileItConnectsLeavesNoConnection() throws Exception {
    var server = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    server.setSoTimeout((int) PATIENCE.toMillis());

    Wire.TCP.client(server.getLocalPort()).receive().subscribe().dispose();

    Socket peer = closing(server.accept());
    peer.setSoTimeout((int) PATIENCE.toMillis());
    assertThatThrownBy(peer.getInputStream()::read).isInstanceOf(SocketException.class);
  }

  @Test
  void ourClientEndsAtTheMarkerOfAServerThatStaysOpen() throws Exception {
    var server = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    var received = Wire.TCP.client(server.getLocalPort()).receive().collectList().toFuture();

    closing(server.accept()).getOutputStream().write(Batches.bytes(BATCHES));

    assertThat(received).succeedsWithin(PATIENCE).isEqualTo(BATCHES);
  }
}
