package io.arrowflux.transport.guard;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.Peer;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Watchdog;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.util.context.Context;

class InterruptionTest extends NetworkTest {
  @Test
  void aFailureCancelsTheSourceAndNeedsNoDemand() {
    TestPublisher<String> source = TestPublisher.create();
    Sinks.Empty<Void> failure = Sinks.empty();

    StepVerifier.create(Interruption.of(source.flux(), failure.asMono()), 0)
        .then(() -> failure.tryEmitError(new IllegalStateException("stop")).orThrow())
        .expectErrorMessage("stop")
        .verify(PATIENCE);

    source.assertCancelled();
  }

  @Test
  void aLossThatRacesWithAnInterruptionIsNotLoggedButAUsersErrorIs() {
    Streams streams = Guards.ofServer(options).open(new Peer("tcp", null), null);
    closing(streams::close);
    Context context = streams.addTo(Context.empty());
    Operators.onErrorDropped(Channels.lost(null), context);
    assertThat(Watchdog.takeFindings()).hasSize(1);

    streams.interrupt(new IllegalStateException("stop"));
    Operators.onErrorDropped(Channels.lost(null), context);
    Operators.onErrorDropped(new CancellationException(), context);
    Operators.onErrorDropped(new IllegalStateException("the user's"), context);

    assertThat(Watchdog.takeFindings()).singleElement().asString().contains("the user's");
  }
}
