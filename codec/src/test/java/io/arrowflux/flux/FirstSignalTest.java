package io.arrowflux.flux;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;
import reactor.core.publisher.SignalType;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class FirstSignalTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final IllegalStateException failure = new IllegalStateException("lost");
  private final TestPublisher<String> deafToCancel =
      TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);

  @Test
  void theChoiceSeesHowTheSourceBegan() {
    assertThat(beginningOf(Flux.just("a").concatWith(Flux.error(failure))))
        .isEqualTo(Signal.next("a"));
    assertThat(beginningOf(Flux.empty()).getType()).isEqualTo(SignalType.ON_COMPLETE);
    assertThat(beginningOf(Flux.error(failure)).getThrowable()).isSameAs(failure);
  }

  @Test
  void anErrorFollowsTheItemsAndNeedsNoDemand() {
    Flux<String> source = Flux.just("a", "b").concatWith(Flux.error(failure));

    StepVerifier.create(FirstSignal.switchOn(source, (first, all) -> all), 2)
        .expectNext("a", "b")
        .expectErrorMatches(failure::equals)
        .verify(PATIENCE);
  }

  @Test
  void aFatalErrorIsPassedOnToo() {
    var fatal = new NoClassDefFoundError("missing");
    Flux<String> fuseable = Flux.error(fatal);

    StepVerifier.create(FirstSignal.switchOn(fuseable, (first, all) -> all))
        .expectErrorMatches(fatal::equals)
        .verify(PATIENCE);
    StepVerifier.create(
            FirstSignal.switchOn(
                Flux.just("a"),
                (first, all) -> {
                  throw fatal;
                }))
        .expectErrorMatches(fatal::equals)
        .verify(PATIENCE);
  }

  @Test
  void aFailingChoiceCancelsTheSource() {
    TestPublisher<String> source = TestPublisher.create();

    StepVerifier.create(FirstSignal.switchOn(source.flux(), (first, all) -> Flux.error(failure)))
        .then(() -> source.next("a"))
        .expectErrorMatches(failure::equals)
        .verify(PATIENCE);

    source.assertCancelled();
  }

  @Test
  void anErrorOfTheSourceThatCrossesACancellationIsNotLogged() {
    assertQuiet(FirstSignal.switchOn(deafToCancel.flux(), (first, all) -> all));
  }

  @Test
  void norIsAnErrorOfTheChoice() {
    assertQuiet(FirstSignal.switchOn(Flux.just("a"), (first, all) -> deafToCancel.flux()));
  }

  private void assertQuiet(Flux<String> switched) {
    Flux<String> failingAtCancel = switched.doFinally(signal -> deafToCancel.error(failure));

    StepVerifier.create(failingAtCancel)
        .then(() -> deafToCancel.next("a"))
        .expectNext("a")
        .thenCancel()
        .verifyThenAssertThat(PATIENCE)
        .hasNotDroppedErrors();
  }

  private static Signal<?> beginningOf(Flux<String> source) {
    return FirstSignal.<String, Signal<?>>switchOn(source, (first, all) -> Flux.just(first))
        .blockLast(PATIENCE);
  }
}
