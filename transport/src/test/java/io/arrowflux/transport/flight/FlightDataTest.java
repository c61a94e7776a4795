package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Watchdog;
import org.junit.jupiter.api.Test;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class FlightDataTest extends NetworkTest {
  @Test
  void aPeersFailureThatCrossesACancellationIsNotLogged() {
    failAfterCancellation(FlightStatus.UNAVAILABLE.because("the server is shutting down"));

    assertThat(Watchdog.takeFindings()).isEmpty();
  }

  @Test
  void aUsersErrorStillIs() {
    failAfterCancellation(new IllegalStateException("the user's"));

    assertThat(Watchdog.takeFindings()).singleElement().asString().contains("the user's");
  }

  private static void failAfterCancellation(Throwable error) {
    TestPublisher<FlightData> call =
        TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);
    StepVerifier.create(FlightData.read(call.flux(), ArrowStream::batches))
        .then(() -> call.next(FlightData.of(Batches.batch(0, 10))))
        .expectNextCount(1)
        .thenCancel()
        .verify(Batches.PATIENCE);
    call.error(error);
  }
}
