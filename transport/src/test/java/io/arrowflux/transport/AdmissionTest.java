package io.arrowflux.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.micrometer.ArrowObservations;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Certificates;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class AdmissionTest extends NetworkTest {
  private static final Authenticator ANN = Authenticator.ofToken("sesame", "ann");
  private static final List<RecordBatch> BATCHES = Batches.list(3, 100);
  private static final ArrowStream STREAM = Batches.stream(BATCHES);

  private final Mailbox<String> users = new Mailbox<>();

  static Stream<Wire> wires() {
    return Stream.of(Wire.TCP, Wire.TCP_TLS13, Wire.HTTP, Wire.HTTP2, Wire.WEBSOCKET, Wire.FLIGHT);
  }

  @ParameterizedTest
  @MethodSource("wires")
  void onlyATokensHolderReachesAHandler(Wire wire) {
    Endpoint<ArrowServer> endpoint = wire.server(options).withAuthenticator(ANN);
    Mono<Void> noteUser =
        IncomingCall.current().doOnNext(call -> users.add(call.user().orElseThrow())).then();
    ArrowClient download =
        wire.client(start(endpoint.send(out -> noteUser.then(out.apply(STREAM)))));
    ArrowClient upload =
        wire.client(start(endpoint.receive(in -> noteUser.thenMany(in.batches()))));
    ArrowClient echo =
        wire.client(start(endpoint.exchangeWith(in -> out -> noteUser.then(out.apply(in)))));

    for (UnaryOperator<ArrowClient> stranger :
        List.<UnaryOperator<ArrowClient>>of(
            client -> client, client -> client.withToken("guess"))) {
      assertRefused(stranger.apply(download).receive(), Refusal.UNAUTHENTICATED);
      assertRefused(stranger.apply(upload).send(STREAM), Refusal.UNAUTHENTICATED);
      assertRefused(stranger.apply(echo).exchange(STREAM), Refusal.UNAUTHENTICATED);
    }
    assertRefused(download.resuming().receive(), Refusal.UNAUTHENTICATED);
    assertThat(users.soFar()).isEmpty();

    Outcome.of(download.withToken("sesame").receive()).assertIs(BATCHES);
    upload.withToken("sesame").send(STREAM).block(Batches.PATIENCE);
    Outcome.of(echo.withToken("sesame").exchange(STREAM)).assertIs(BATCHES);
    assertThat(users.soFar()).containsExactly("ann", "ann", "ann");
  }

  @ParameterizedTest
  @MethodSource("wires")
  void aHandlersRefusalArrivesAsThat(Wire wire) {
    for (Refusal refusal : Refusal.values()) {
      Mono<Void> refuse = Mono.error(() -> refusal.because("no trades for you"));

      assertThat(
              assertRefused(
                  wire.client(start(wire.server(options).send(out -> refuse))).receive(), refusal))
          .hasMessageContaining("no trades for you");
      assertRefused(
          wire.client(start(wire.server(options).receive(in -> refuse))).send(STREAM), refusal);
    }
  }

  @ParameterizedTest
  @MethodSource("wires")
  void aTokenDoesNoHarmWhereNoneIsNeeded(Wire wire) throws InterruptedException {
    wire.client(start(wire.server(options).receive(Outcome.into(outcomes))))
        .withToken("spare")
        .send(STREAM)
        .block(Batches.PATIENCE);

    outcomes.take().assertIs(BATCHES);
  }

  @Test
  void anotherServersRefusalIsNotPassedOn() {
    ArrowClient upstream =
        Wire.HTTP.client(start(Wire.HTTP.server(options).withAuthenticator(ANN).send(STREAM)));

    Throwable error =
        Outcome.of(
                Wire.HTTP
                    .client(start(Wire.HTTP.server(options).send(upstream::receive)))
                    .receive())
            .error();

    assertThat(((TransportException) error).status()).hasValue(500);
  }

  @ParameterizedTest
  @EnumSource(names = {"HTTP", "WEBSOCKET"})
  void aHealthProbeNeedsNoTokenAndStartsNoStream(Wire wire) {
    int port =
        start(
            wire.server(options.withHealthPath("/healthz"))
                .withAuthenticator(ANN)
                .send(out -> Mono.fromRunnable(() -> users.add("started"))));

    assertThat(
            Wire.httpClient(port)
                .get()
                .uri("/healthz?x")
                .response()
                .block(Batches.PATIENCE)
                .status()
                .code())
        .isEqualTo(200);
    assertThat(
            Wire.httpClient(port)
                .head()
                .uri("/")
                .response()
                .block(Batches.PATIENCE)
                .status()
                .code())
        .isEqualTo(wire == Wire.HTTP ? 401 : 426);
    assertThat(users.soFar()).isEmpty();
  }

  @Test
  void aBrowserGivesItsTokenInTheQuery() {
    int port = start(Wire.WEBSOCKET.server(options).withAuthenticator(ANN).send(STREAM));

    Outcome.of(ArrowWebSocket.client(Wire.httpClient(port), "/?access_token=sesame").receive())
        .assertIs(BATCHES);
  }

  @ParameterizedTest
  @MethodSource("wires")
  void aTraceTravelsWithTheCall(Wire wire) {
    ObservationRegistry registry = ObservationRegistry.create();
    Mailbox<String> traces = new Mailbox<>();
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler<>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return true;
              }

              @Override
              public void onStart(Observation.Context context) {
                if (context instanceof SenderContext<?> sender) {
                  inject(
                      sender,
                      "Traceparent",
                      context.getParentObservation().getContextView().getName());
                } else if (context instanceof ReceiverContext<?> receiver) {
                  traces.add(context.getName() + " " + extract(receiver, "traceparent"));
                }
              }
            });
    TransportOptions observed = options.withObserver(ArrowObservations.of(registry));
    Observation parent = Observation.start("job", registry);
    ArrowClient client =
        wire.client(
            start(wire.server(observed).withAuthenticator(ANN).send(STREAM)),
            observed,
            Certificates::client);

    Outcome.of(
            client
                .withToken("sesame")
                .receive()
                .contextWrite(context -> context.put("micrometer.observation", parent)))
        .assertIs(BATCHES);

    assertThat(traces.soFar()).containsExactly("arrowflux.server job");
  }

  private static <C> void inject(SenderContext<C> context, String name, String value) {
    context.getSetter().set(context.getCarrier(), name, value);
  }

  private static <C> String extract(ReceiverContext<C> context, String name) {
    return context.getGetter().get(context.getCarrier(), name);
  }

  private static Throwable assertRefused(Publisher<?> call, Refusal refusal) {
    Throwable error = catchThrowable(() -> Flux.from(call).blockLast(Batches.PATIENCE));
    assertThat(error)
        .isInstanceOfSatisfying(
            TransportException.class,
            e -> assertThat(e.refusal()).as(e.getMessage()).contains(refusal));
    return error;
  }
}
