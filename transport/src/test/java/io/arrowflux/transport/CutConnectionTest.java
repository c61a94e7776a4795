package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Relay;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;

/** Wherever a connection is cut, the receiver gets everything, or a prefix and an error. */
class CutConnectionTest extends NetworkTest {
  private static final List<RecordBatch> SENT = Batches.list(12, 1_000);
  private static final int LENGTH = Batches.bytes(SENT).length;
  private static final int RANDOM_CUTS = 8;

  @ParameterizedTest
  @EnumSource
  void aCutDownloadFails(Wire wire) throws Exception {
    int port = start(wire.server(options).send(stream(SENT)));

    for (Relay.Cut cut : cuts(wire, false)) {
      Outcome outcome = Outcome.of(through(wire, port, cut).receive());

      outcome.assertIsAllOrFailedPrefixOf(SENT);
      assertThat(outcome.error() == null)
          .as("success after %s", cut)
          .isEqualTo(cut.afterBytes() > LENGTH);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCutUploadFailsAtBothEnds(Wire wire) throws Exception {
    for (Relay.Cut cut : cuts(wire, true)) {
      Mailbox<Outcome> sunk = new Mailbox<>();
      Outcome sender;
      try (RunningServer server = wire.server(options).receive(Outcome.into(sunk)).bindNow()) {
        sender =
            Outcome.of(through(wire, server.port(), cut).send(stream(SENT)).thenMany(Flux.empty()));
        server.disposeNow(Batches.PATIENCE);
      }

      boolean whole = cut.afterBytes() > LENGTH;
      assertThat(sender.error() == null).as("success after %s", cut).isEqualTo(whole);
      assertThat(sunk.soFar().stream().filter(sink -> sink.error() == null)).hasSize(whole ? 1 : 0);
      sunk.soFar().forEach(sink -> sink.assertIsAllOrFailedPrefixOf(SENT));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCutExchangeFails(Wire wire) throws Exception {
    int port = start(wire.server(options).exchange(in -> in));

    List<Relay.Cut> bothWays = new ArrayList<>(cuts(wire, true));
    bothWays.addAll(cuts(wire, false));

    for (Relay.Cut cut : bothWays) {
      Outcome outcome = Outcome.of(through(wire, port, cut).exchange(stream(SENT)));

      outcome.assertIsAllOrFailedPrefixOf(SENT);
      assertThat(outcome.error() == null)
          .as("success after %s", cut)
          .isEqualTo(cut.afterBytes() > LENGTH);
    }
  }

  private ArrowClient through(Wire wire, int port, Relay.Cut cut) throws IOException {
    return wire.client(closing(new Relay(port, cut)).port());
  }

  /** Random cuts, one that on plain TCP falls between two messages, and one that never comes. */
  private static List<Relay.Cut> cuts(Wire wire, boolean towardsServer) {
    var random = new SplittableRandom(wire.name().hashCode());
    return IntStream.concat(
            random.ints(RANDOM_CUTS, 1, LENGTH), IntStream.of(LENGTH - 8, Integer.MAX_VALUE))
        .mapToObj(at -> new Relay.Cut(towardsServer, at, at != LENGTH - 8 && random.nextBoolean()))
        .toList();
  }
}
