package io.arrowflux.transport.guard;

import static io.arrowflux.transport.testing.Batches.PATIENCE;

import org.junit.jupiter.api.Test;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class InterruptionTest {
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
}
