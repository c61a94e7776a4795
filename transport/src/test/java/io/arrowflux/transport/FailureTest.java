package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.reactive.function.client.WebClientException;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** On every transport, a failure at either end never looks like the end of the data. */
class FailureTest extends NetworkTest {
  private static final List<RecordBatch> SOUND = Batches.list(5, 20_000);

  private final RuntimeException boom = new IllegalStateException("secret");
  private final Mailbox<String> events = new Mailbox<>();

  @ParameterizedTest
  @EnumSource
  void aServersFailingSourceFailsTheClientAfterTheSoundBatches(Wire wire) throws Exception {
    int port = start(wire.server(options).send(stream(soundThenFailing())));

    Outcome outcome = Outcome.of(wire.client(port).receive());

    outcome.assertFailedAfter(SOUND);
    assertThat(outcome.error()).hasMessageNotContaining("secret");
    assertThat(errors.take()).isSameAs(boom);
  }

  @ParameterizedTest
  @EnumSource
  void aClientsFailingSourceFailsTheSinkAfterTheSoundBatches(Wire wire) throws Exception {
    int port = start(wire.server(options).receive(Outcome.into(outcomes)));

    assertIsBoom(failureOf(wire.client(port).send(stream(soundThenFailing()))));

    outcomes.take().assertFailedAfter(SOUND);
    assertThat(errors.take()).isInstanceOfAny(ArrowException.class, TransportException.class);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "WEBFLUX") // WebClient ends a reply when its request fails
  void aClientsFailingSourceFailsItsExchange(Wire wire) {
    int port = start(wire.server(options).exchange(in -> in));

    Outcome outcome = Outcome.of(wire.client(port).exchange(stream(soundThenFailing())));

    assertIsBoom(outcome.error());
    outcome.assertIsAllOrFailedPrefixOf(SOUND);
  }

  @ParameterizedTest
  @EnumSource
  void aSourceThatFailsAtOnceFailsTheClient(Wire wire) {
    int port = start(wire.server(options).send(stream(Flux.error(boom))));

    Outcome outcome = Outcome.of(wire.client(port).receive());

    assertThat(outcome.batches()).isEmpty();
    assertThat(outcome.error()).isNotNull().hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void aSourceThatSendsNoStreamOrHidesItsErrorIsAFailure(Wire wire) throws Exception {
    int silent = start(wire.server(options).send(out -> Mono.empty()));
    int hiding =
        start(
            wire.server(options)
                .send(out -> out.apply(stream(soundThenFailing())).onErrorComplete()));

    Outcome.of(wire.client(silent).receive()).assertFailedAfter(List.of());
    Outcome.of(wire.client(hiding).receive()).assertFailedAfter(SOUND);
    assertThat(errors.take()).hasMessageContaining("without having sent a whole stream");
  }

  @ParameterizedTest
  @EnumSource
  void aSinkThatFailsAfterTheLastBatchFailsTheSender(Wire wire) {
    int port = start(wire.server(options).receive(in -> in.batches().then(Mono.error(boom))));

    assertThat(failureOf(wire.client(port).send(stream(SOUND)))).isNotNull();
  }

  @ParameterizedTest
  @EnumSource
  void aSinkThatFailsMidwayStopsAnEndlessSender(Wire wire) throws Exception {
    int port =
        start(wire.server(options).receive(in -> in.batches().take(3).then(Mono.error(boom))));

    // Under WebClient, Reactor Netty reads no response while it can write without a pause.
    Flux<RecordBatch> endless =
        wire == Wire.WEBFLUX
            ? Batches.endless(10_000).delayElements(Duration.ofMillis(1))
            : Batches.endless(10_000);

    assertThat(failureOf(wire.client(port).send(stream(noting(endless))))).isNotNull();
    assertThat(events.take()).isEqualTo("cancelled");
  }

  @ParameterizedTest
  @EnumSource
  void aClientThatCancelsStopsABusySource(Wire wire) throws Exception {
    int port = start(wire.server(options).send(stream(noting(Batches.endless(10_000)))));

    assertThat(wire.client(port).receive().take(3).count().block(PATIENCE)).isEqualTo(3);
    assertThat(events.take()).isEqualTo("cancelled");
  }

  @ParameterizedTest
  @EnumSource
  void aScopeThatEndsEarlyStopsAQuietSource(Wire wire) throws Exception {
    int port = start(wire.server(options).send(stream(noting(soundThenQuiet()))));

    Outcome.of(wire.client(port).receive(in -> in.batches().take(SOUND.size()))).assertIs(SOUND);
    assertThat(events.take()).isEqualTo("cancelled");
  }

  @ParameterizedTest
  @EnumSource
  void aCancelledUploadFailsTheSink(Wire wire) throws Exception {
    Mailbox<RecordBatch> arrived = new Mailbox<>();
    int port =
        start(
            wire.server(options)
                .receive(
                    in ->
                        Outcome.into(outcomes)
                            .apply(in.transform(all -> all.doOnNext(arrived::add)))));
    Disposable upload = wire.client(port).send(stream(noting(soundThenQuiet()))).subscribe();
    for (RecordBatch batch : SOUND) {
      assertThat(arrived.take()).isEqualTo(batch);
    }

    upload.dispose();

    outcomes.take().assertFailedAfter(SOUND);
    assertThat(events.take()).isEqualTo("cancelled");
  }

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void aClientThatLeavesStopsASourceThatHasNoSchemaYet(Wire wire) throws Exception {
    Mono<Void> waiting =
        Mono.<Void>never()
            .doOnSubscribe(s -> events.add("opened"))
            .doOnCancel(() -> events.add("cancelled"));
    Disposable call =
        wire.client(start(wire.server(options).send(out -> waiting))).receive().subscribe();
    assertThat(events.take()).isEqualTo("opened");

    call.dispose();

    assertThat(events.take()).isEqualTo("cancelled");
  }

  private void assertIsBoom(Throwable error) {
    assertThat(error instanceof WebClientException ? error.getCause() : error).isSameAs(boom);
  }

  private static Throwable failureOf(Mono<Void> call) {
    return Outcome.of(call.thenMany(Flux.empty())).error();
  }

  private Flux<RecordBatch> soundThenFailing() {
    return Flux.fromIterable(SOUND).concatWith(Mono.error(boom));
  }

  private static Flux<RecordBatch> soundThenQuiet() {
    return Flux.fromIterable(SOUND).concatWith(Mono.never());
  }

  private Flux<RecordBatch> noting(Flux<RecordBatch> batches) {
    return batches.doOnCancel(() -> events.add("cancelled"));
  }
}
