package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Wire;
import java.net.SocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.DisposableServer;

/**
 * What a client keeps between calls: its connection, cookies and token, and a flight's endpoints.
 */
class ClientLifeTest extends FlightNetworkTest {
  private static final Flux<FlightData> DATA = FlightData.from(Batches.stream(BATCHES));

  @Test
  void clientsOfOneLocationShareAConnection() {
    Set<SocketAddress> connections = ConcurrentHashMap.newKeySet();
    int port =
        start(
            ArrowFlight.server(Wire.httpServer(), options)
                .serve(
                    getting(
                        (call, ticket) -> {
                          connections.add(call.peer().address());
                          return DATA;
                        })));

    for (int i = 0; i < 20; i++) {
      all(clientOf(port).doGet(Payload.EMPTY));
    }

    assertThat(connections).hasSize(1);
  }

  @Test
  void aConnectionThatHasGoneSilentIsReplaced() {
    int server =
        start(
            ArrowFlight.server(Wire.httpServer(), options).serve(getting((call, ticket) -> DATA)));
    var accepted = new AtomicInteger();
    var silenced = new AtomicInteger();
    DisposableServer relay =
        Wire.tcpServer()
            .handle(
                (in, out) -> {
                  int number = accepted.incrementAndGet();
                  return Wire.tcpClient(server)
                      .connect()
                      .flatMap(
                          onward ->
                              Mono.when(
                                      onward
                                          .outbound()
                                          .sendByteArray(
                                              in.receive()
                                                  .asByteArray()
                                                  .filter(bytes -> number > silenced.get())),
                                      out.sendByteArray(onward.inbound().receive().asByteArray()))
                                  .doFinally(signal -> onward.dispose()));
                })
            .bindNow();
    closing(relay::disposeNow);
    Flux<FlightData> call =
        clientOf(relay.port()).withTimeout(Duration.ofSeconds(3)).doGet(Payload.EMPTY);
    all(clientOf(relay.port()).doGet(Payload.EMPTY));

    silenced.set(1);

    assertThat(call.retry(15).count().block()).isEqualTo(4);
    assertThat(accepted).hasValue(2);
  }

  @Test
  void cookiesAndRenewedTokensGoBackToTheirServerAlone() {
    List<String> seen = new CopyOnWriteArrayList<>();
    FlightService renewing =
        getting(
            (call, ticket) -> {
              seen.add(
                  call.headers().get("authorization").orElse("") + call.headers().all("cookie"));
              call.addHeaders(
                  FlightHeaders.EMPTY
                      .with("set-cookie", "node=" + seen.size())
                      .with("authorization", "Bearer t" + seen.size()));
              return DATA;
            });
    FlightClient client = serving(renewing).withToken("t0");
    String other =
        locationOf(start(ArrowFlight.server(Wire.httpServer(), options).serve(renewing)));

    all(client.doGet(Payload.EMPTY));
    all(
        client
            .flight(
                FlightInfo.of(
                    PATH, Batches.SCHEMA, List.of(FlightEndpoint.of(Payload.EMPTY, other))))
            .receive());
    all(client.doGet(Payload.EMPTY));

    assertThat(seen).containsExactly("Bearer t0[]", "[]", "Bearer t1[node=1]");
  }

  @Test
  void aRefusedTokenIsReplacedOnce() {
    var valid = new AtomicReference<>("t1");
    var issued = new AtomicInteger();
    int port =
        start(
            ArrowFlight.server(Wire.httpServer(), options)
                .withAuthenticator(token -> Mono.just(token).filter(valid.get()::equals))
                .serve(getting((call, ticket) -> DATA)));
    FlightClient client =
        clientOf(port).withTokens(Mono.fromSupplier(() -> "t" + issued.incrementAndGet()));

    all(client.doGet(Payload.EMPTY));
    valid.set("t2");
    assertThat(all(client.doGet(Payload.EMPTY))).hasSize(4);
    valid.set("none");

    failure(client.doGet(Payload.EMPTY), FlightStatus.UNAUTHENTICATED);
    assertThat(issued).hasValue(3);
  }

  @Test
  void aLongQueryIsPolledRenewedAndCancelled() {
    List<String> tickets = new CopyOnWriteArrayList<>();
    var cancelled = new AtomicBoolean();
    var renewals = new AtomicInteger();
    Sinks.Empty<Void> renewedTwice = Sinks.empty();
    FlightService polled =
        new FlightService() {
          @Override
          public Mono<PollInfo> pollFlightInfo(FlightCall call, FlightDescriptor descriptor) {
            FlightInfo info =
                FlightInfo.of(
                        PATH,
                        Batches.SCHEMA,
                        List.of(FlightEndpoint.of(Payload.of("slow")), expiring("old")))
                    .inOrder();
            return Mono.just(
                descriptor.equals(PATH)
                    ? new PollInfo(null, FlightDescriptor.path("next"), 0.5, null)
                    : new PollInfo(info, null, null, null));
          }

          @Override
          public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
            tickets.add(ticket.text());
            return ticket.text().equals("slow")
                ? DATA.delaySubscription(renewedTwice.asMono())
                : DATA;
          }

          @Override
          public Flux<Payload> doAction(FlightCall call, String type, Payload body) {
            cancelled.compareAndSet(false, type.equals("CancelFlightInfo"));
            if (type.equals("RenewFlightEndpoint") && renewals.incrementAndGet() == 2) {
              renewedTwice.tryEmitEmpty().orThrow(); // so the client has stored the first renewal
            }
            return Flux.just(Payload.of(FlightProto.write(expiring("renewed"))));
          }
        };

    assertThat(all(serving(polled).flight(PATH).receive().take(4))).hasSize(4);

    assertThat(tickets).containsExactly("slow", "renewed");
    Batches.awaitUntil(cancelled::get);
  }

  private static FlightEndpoint expiring(String ticket) {
    return new FlightEndpoint(
        Payload.of(ticket), List.of(), Instant.now().plusSeconds(1), Payload.EMPTY);
  }
}
