package io.arrowflux.transport.signal;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Watchdog;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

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
  void aFailureThatCompletesDoesNotEndTheSource() {
    TestPublisher<String> source = TestPublisher.create();

    StepVerifier.create(Interruption.of(source.flux(), Mono.empty()))
        .then(() -> source.emit("a", "b"))
        .expectNext("a", "b")
        .expectComplete()
        .verify(PATIENCE);
  }

  @Test
  void anErrorThatCrossesAnInterruptionIsNotLogged() {
    TestPublisher<String> source =
        TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);
    Sinks.Empty<Void> failure = Sinks.empty();
    Interruption.of(source.flux(), failure.asMono()).subscribe(null, errors::add);

    failure.tryEmitError(new IllegalStateException("stop")).orThrow();
    source.error(Channels.lost(null));

    assertThat(Watchdog.takeFindings()).isEmpty();
  }
}
