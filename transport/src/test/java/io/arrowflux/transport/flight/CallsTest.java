package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServer;
import reactor.test.StepVerifier;

/** Each call, with all that travels around its data. */
class CallsTest extends FlightNetworkTest {
  private static final Payload ONE = Payload.of("one");
  private static final Payload BYTES = Payload.of(new byte[] {0, -1, 13});

  @Test
  void whatIsNotOfferedIsUnimplemented() {
    FlightClient client = serving(new FlightService() {});

    for (Publisher<?> call :
        List.of(
            client.handshake(Mono.just(ONE)),
            client.listFlights(ONE),
            client.getFlightInfo(PATH),
            client.pollFlightInfo(PATH),
            client.getSchema(PATH),
            client.doGet(ONE),
            client.doPut(PATH, Flux.empty()),
            client.doExchange(PATH, Flux.never()),
            client.doAction("x", ONE),
            client.listActions())) {
      assertThat(failure(call, FlightStatus.UNIMPLEMENTED)).hasMessageContaining("does not offer");
    }
  }

  @Test
  void theSmallCallsCarryTheirValues() {
    var info =
        new FlightInfo(
            PATH,
            Batches.SCHEMA,
            List.of(FlightEndpoint.of(BYTES, "grpc://there:1")),
            true,
            7,
            -1,
            ONE);
    var poll =
        new PollInfo(info, FlightDescriptor.command(BYTES), 0.5, Instant.ofEpochSecond(9, 1));
    FlightClient client =
        serving(
            new FlightService() {
              @Override
              public Flux<FlightInfo> listFlights(FlightCall call, Payload criteria) {
                return Flux.just(info).repeat(criteria.text().length() - 1);
              }

              @Override
              public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
                return Mono.just(info).filter(known -> descriptor.equals(PATH));
              }

              @Override
              public Mono<PollInfo> pollFlightInfo(FlightCall call, FlightDescriptor descriptor) {
                return Mono.just(poll);
              }

              @Override
              public Mono<Schema> getSchema(FlightCall call, FlightDescriptor descriptor) {
                return Mono.just(Batches.SCHEMA);
              }

              @Override
              public Flux<Payload> doAction(FlightCall call, String type, Payload body) {
                return Flux.just(Payload.of(type), Payload.EMPTY, body);
              }

              @Override
              public Flux<ActionType> listActions(FlightCall call) {
                return Flux.just(new ActionType("drop", "forgets"));
              }

              @Override
              public Flux<Payload> handshake(FlightCall call, Flux<Payload> in) {
                return in;
              }
            });

    assertThat(all(client.listFlights(ONE))).containsExactly(info, info, info);
    assertThat(all(client.getFlightInfo(PATH))).containsExactly(info);
    failure(client.getFlightInfo(FlightDescriptor.path("other")), FlightStatus.NOT_FOUND);
    assertThat(all(client.pollFlightInfo(PATH))).containsExactly(poll);
    assertThat(all(client.getSchema(PATH))).containsExactly(Batches.SCHEMA);
    assertThat(all(client.doAction("one", BYTES))).containsExactly(ONE, Payload.EMPTY, BYTES);
    assertThat(all(client.listActions())).containsExactly(new ActionType("drop", "forgets"));
    assertThat(all(client.handshake(Flux.just(ONE, BYTES)))).containsExactly(ONE, BYTES);
  }

  @ParameterizedTest
  @EnumSource
  void metadataKeepsItsPlaceAmongBatchesAndDictionaries(Compression compression) {
    List<FlightData> sent =
        new ArrayList<>(
            List.of(
                FlightData.of(ONE), new FlightData(Heavy.withDictionary(1).schema(), null, BYTES)));
    for (int i = 0; i < 30; i++) {
      sent.add(
          FlightData.of(
              Heavy.withDictionary(i / 4 * 100_000), Payload.of(i % 3 == 0 ? "" : "with " + i)));
      sent.addAll(Collections.nCopies(i % 5 / 2, FlightData.of(Payload.of("after " + i))));
    }
    TransportOptions packing =
        options.withEncoding(EncodeOptions.defaults().withCompression(compression));
    int port = start(ArrowFlight.server(Wire.httpServer(), packing).serve(echo()));

    assertThat(
            all(
                ArrowFlight.client(Wire.httpClient(port), locationOf(port), packing)
                    .doExchange(PATH, Flux.fromIterable(sent))))
        .isEqualTo(sent);
  }

  @Test
  void anExchangeNeedsNoSchemaAndGoesInStep() {
    Sinks.Many<FlightData> out = Sinks.many().unicast().onBackpressureBuffer();

    StepVerifier.create(serving(echo()).doExchange(PATH, out.asFlux()))
        .then(() -> out.tryEmitNext(FlightData.of(Payload.EMPTY)).orThrow())
        .then(() -> out.tryEmitNext(FlightData.of(ONE)).orThrow())
        .expectNext(FlightData.of(ONE))
        .then(() -> out.tryEmitNext(FlightData.of(BATCHES.get(0), BYTES)).orThrow())
        .expectNext(FlightData.of(Batches.SCHEMA), FlightData.of(BATCHES.get(0), BYTES))
        .then(() -> out.tryEmitComplete().orThrow())
        .expectComplete()
        .verify(Batches.PATIENCE);
  }

  @Test
  void aPutIsAcknowledgedBatchByBatch() {
    FlightClient client =
        serving(
            new FlightService() {
              @Override
              public Flux<Payload> doPut(
                  FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
                return in.filter(element -> element.batch() != null)
                    .map(element -> Payload.of(descriptor.path() + element.metadata().text()));
              }
            });

    assertThat(
            all(
                client.doPut(
                    PATH, Flux.fromIterable(BATCHES).map(batch -> FlightData.of(batch, ONE)))))
        .isEqualTo(Collections.nCopies(3, Payload.of("[a, b]one")));
  }

  @Test
  void headersAndTrailersTravelAlsoWithAFailure() {
    List<FlightHeaders> seen = new CopyOnWriteArrayList<>();
    FlightClient client =
        serving(
                getting(
                    (call, ticket) -> {
                      call.addHeaders(
                          FlightHeaders.EMPTY.with("echo", call.headers().all("X-Tag").toString()));
                      call.addTrailers(
                          FlightHeaders.EMPTY.with(
                              "echo-bin", call.headers().bytes("key-bin").orElseThrow()));
                      return Flux.error(
                          FlightStatus.NOT_FOUND.because(
                              "100% s\u00fbr + \n" + "x".repeat(20_000)));
                    }))
            .withHeaders(
                FlightHeaders.EMPTY.with("x-tag", "1").with("x-tag", "2").with("key-bin", BYTES))
            .withListeners(seen::add, seen::add);

    FlightException error = failure(client.doGet(ONE), FlightStatus.NOT_FOUND);

    assertThat(error.description()).startsWith("100% s\u00fbr + \nxxx").hasSizeLessThan(2_001);
    assertThat(error.getMessage()).doesNotContain("\n");
    assertThat(error.trailers().bytes("echo-bin")).contains(BYTES);
    assertThat(seen.get(0).get("echo")).contains("[1, 2]");
    assertThat(seen.get(1).bytes("echo-bin")).contains(BYTES);
    assertThatThrownBy(() -> FlightHeaders.EMPTY.with("a", "b\r\nc: d"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void theStatusOfAHandlersOwnCallStaysPrivate() {
    FlightClient behind =
        serving(
            getting(
                (call, ticket) -> Flux.error(FlightStatus.PERMISSION_DENIED.because("secret"))));

    assertThat(
            failure(
                serving(getting((call, ticket) -> behind.doGet(ticket))).doGet(ONE),
                FlightStatus.INTERNAL))
        .hasMessageNotContaining("secret");
  }

  @Test
  void anErrorThrownByAMethodEndsItsCall() throws Exception {
    FlightClient client =
        serving(
            getting(
                (call, ticket) -> {
                  throw new NoClassDefFoundError("missing");
                }));

    failure(client.doGet(ONE), FlightStatus.INTERNAL);
    assertThat(errors.take()).isInstanceOf(NoClassDefFoundError.class);
  }

  @Test
  void aTimeoutEndsTheCallAtBothEnds() throws Exception {
    Mailbox<String> events = new Mailbox<>();
    int port =
        start(
            ArrowFlight.server(Wire.httpServer(), options)
                .serve(
                    getting(
                        (call, ticket) ->
                            Flux.<FlightData>never().doOnCancel(() -> events.add("cancelled")))));
    all(clientOf(port).listActions().onErrorComplete());
    // This one announces a timeout, and does not keep it.
    FlightClient lax =
        ArrowFlight.client(
            Wire.httpClient(port).headers(headers -> headers.set("grpc-timeout", "3000m")),
            locationOf(port),
            options);

    failure(
        clientOf(port).withTimeout(Duration.ofSeconds(3)).doGet(ONE),
        FlightStatus.DEADLINE_EXCEEDED);
    assertKind(
        failure(lax.doGet(ONE), FlightStatus.DEADLINE_EXCEEDED),
        TransportException.Kind.PEER_FAILED);
    assertThat(List.of(events.take(), events.take())).containsOnly("cancelled");
  }

  @Test
  void credentialsAreCheckedBeforeAnyHandler() {
    var authenticator =
        new FlightAuthenticator() {
          @Override
          public Mono<String> identify(String token) {
            return FlightAuthenticator.ofToken("t0ken", "ann").identify(token);
          }

          @Override
          public Mono<String> logIn(String user, String password) {
            return Mono.just("t0ken")
                .filter(token -> user.equals("ann") && password.equals("p:\u00e4ss"));
          }
        };
    List<String> callers = new CopyOnWriteArrayList<>();
    FlightService service =
        getting(
            (call, ticket) -> {
              callers.add(call.user().orElseThrow());
              return Flux.empty();
            });
    FlightClient client =
        clientOf(
            start(
                ArrowFlight.server(Wire.httpServer(), options)
                    .withAuthenticator(authenticator)
                    .serve(service)));

    failure(client.doGet(ONE), FlightStatus.UNAUTHENTICATED);
    failure(client.listActions(), FlightStatus.UNAUTHENTICATED);
    failure(client.withToken("t0ken2").doGet(ONE), FlightStatus.UNAUTHENTICATED);
    failure(client.logIn("ann", "wrong"), FlightStatus.UNAUTHENTICATED);
    failure(
        client.withHeaders(FlightHeaders.EMPTY.with("authorization", "Basic !")).doGet(ONE),
        FlightStatus.UNAUTHENTICATED);
    assertThat(callers).isEmpty();

    all(client.withToken("t0ken").doGet(ONE));
    all(client.logIn("ann", "p:\u00e4ss").flatMapMany(known -> known.doGet(ONE)));
    assertThat(callers).containsExactly("ann", "ann");
  }

  @Test
  void itSharesAPortWithOtherRoutes() {
    HttpServer routed =
        Wire.httpServer()
            .route(
                routes ->
                    routes
                        .post(
                            ArrowFlight.ROUTE,
                            (request, response) ->
                                ArrowFlight.respond(request, response)
                                    .send(Batches.stream(BATCHES)))
                        .get(
                            "/",
                            (request, response) ->
                                ArrowHttp.respond(request, response)
                                    .send(Batches.stream(BATCHES))));
    int port = start(ArrowFlight.guarded(routed, options));

    Outcome.of(clientOf(port).flight(PATH).receive()).assertIs(BATCHES);
    Outcome.of(Wire.HTTP.client(port).receive()).assertIs(BATCHES);
    assertThat(all(clientOf(port).getSchema(PATH))).containsExactly(Batches.SCHEMA);
    failure(clientOf(port).listActions(), FlightStatus.UNIMPLEMENTED);
  }

  @Test
  void peersThatSpeakNoGrpcAreToldSo() {
    int flight = start(Wire.FLIGHT.server(options).send(Batches.stream(BATCHES)));
    int plain =
        closing(
                ArrowFlight.guarded(
                        Wire.httpServer()
                            .handle(
                                (request, response) ->
                                    response.status(503).sendString(Mono.just("later"))),
                        options)
                    .bindNow())
            .port();

    assertThat(Outcome.of(Wire.HTTP.client(flight).receive()).error())
        .hasMessageContainingAll("415", "Arrow Flight");
    assertThat(failure(clientOf(plain).listActions(), FlightStatus.UNAVAILABLE))
        .hasMessageContaining("503");
  }

  private static FlightService echo() {
    return new FlightService() {
      @Override
      public Flux<FlightData> doExchange(
          FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
        return in;
      }
    };
  }
}
