package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.Mailbox;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.client.HttpClient;

class WholeFlightTest extends FlightNetworkTest {
  private final Mailbox<Set<String>> headers = new Mailbox<>();

  private Mono<?> firstPartWaitsFor = Mono.empty();

  /** A ticket is the number of a batch. */
  private final FlightService parts =
      getting(
          (call, ticket) -> {
            headers.add(call.headers().names());
            int number = Integer.parseInt(ticket.text());
            return Flux.just(FlightData.of(BATCHES.get(number)))
                .delaySubscription(number == 0 ? firstPartWaitsFor.then() : Mono.<Void>empty());
          });

  @Test
  void endpointsComeInOrderIfTheFlightSaysSo() {
    firstPartWaitsFor = Mono.delay(Duration.ofMillis(300));
    FlightInfo info = flightOf(part(0), part(1, "arrow-flight-reuse-connection://?"), part(2, ""));

    Outcome.of(serving(parts).flight(info.inOrder()).receive()).assertIs(BATCHES);
  }

  @Test
  void andOtherwiseSeveralAtOnce() {
    Sinks.Empty<Void> otherHasCome = Sinks.empty();
    firstPartWaitsFor = otherHasCome.asMono();

    Outcome.of(
            serving(parts)
                .flight(flightOf(part(0), part(1)))
                .receive()
                .doOnNext(batch -> otherHasCome.tryEmitEmpty()))
        .assertIs(List.of(BATCHES.get(1), BATCHES.get(0)));
  }

  @Test
  void aFlightWithNoEndpointsKeepsItsSchema() {
    assertThat(all(serving(parts).flight(flightOf()).receive(in -> Mono.just(in.schema()))))
        .containsExactly(Batches.SCHEMA);
  }

  @Test
  void credentialsGoOnlyWhereTheUserAllowed() throws Exception {
    int home = start(ArrowFlight.server(Wire.httpServer(), options).serve(parts));
    String other = locationOf(start(ArrowFlight.server(Wire.httpServer(), options).serve(parts)));
    HttpClient http =
        Wire.httpClient(home)
            .headers(own -> own.set("x-api-key", "k"))
            .cookie(new DefaultCookie("session", "s"));
    FlightClient client = ArrowFlight.client(http, locationOf(home), options).withToken("t");

    all(client.flight(flightOf(part(2, other))).receive());
    assertThat(headers.take()).containsOnly("user-agent");
    all(client.flight(flightOf(part(2, "grpc+tcp://" + Wire.HOST + ":" + home))).receive());
    assertThat(headers.take()).contains("authorization", "x-api-key", "cookie");
    all(client.withTrustedLocations(other).flight(flightOf(part(2, other))).receive());
    assertThat(headers.take()).contains("authorization", "x-api-key", "cookie");
  }

  @Test
  void aLocationThatIsDownIsPassedOver() {
    RunningServer gone = ArrowFlight.server(Wire.httpServer(), options).serve(parts).bindNow();
    String up = locationOf(start(ArrowFlight.server(Wire.httpServer(), options).serve(parts)));
    FlightClient client = serving(new FlightService() {});
    gone.close();

    Outcome.of(
            client.flight(flightOf(part(2, "s3://bucket", locationOf(gone.port()), up))).receive())
        .assertIs(BATCHES.subList(2, 3));
    assertKind(
        Outcome.of(client.flight(flightOf(part(2, "s3://bucket"))).receive()).error(),
        ArrowException.Kind.UNSUPPORTED);
  }

  @Test
  void anEndpointWithOtherFieldsIsAMismatch() {
    FlightClient client =
        serving(
            getting(
                (call, ticket) ->
                    Flux.just(
                        FlightData.of(
                            ticket.text().equals("0")
                                ? BATCHES.get(0)
                                : Heavy.withDictionary(1)))));

    Outcome outcome = Outcome.of(client.flight(flightOf(part(0), part(1)).inOrder()).receive());

    outcome.assertFailedAfter(BATCHES.subList(0, 1));
    assertKind(outcome.error(), ArrowException.Kind.MISMATCH);
  }

  private static FlightInfo flightOf(FlightEndpoint... endpoints) {
    return FlightInfo.of(PATH, Batches.SCHEMA, List.of(endpoints));
  }

  private static FlightEndpoint part(int number, String... locations) {
    return FlightEndpoint.of(Payload.of("" + number), locations);
  }
}
