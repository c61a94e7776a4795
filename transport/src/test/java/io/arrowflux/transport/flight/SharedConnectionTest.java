package io.arrowflux.transport.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Outcome;
import io.arrowflux.transport.testing.Wire;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One stalled or cancelled stream does not hurt the others on its connection. */
class SharedConnectionTest extends FlightNetworkTest {
  private final Set<SocketAddress> connections = ConcurrentHashMap.newKeySet();
  private final AtomicInteger running = new AtomicInteger();

  private final FlightService service =
      new FlightService() {
        @Override
        public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
          return counted(call, FlightData.from(Batches.stream(Batches.endless(100_000))));
        }

        @Override
        public Flux<Payload> doPut(
            FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
          return counted(
              call,
              in.concatMap(element -> descriptor.equals(PATH) ? Mono.empty() : Mono.never(), 0));
        }
      };

  @Test
  void stalledDownloadsAndUploadsLeaveRoom() {
    FlightClient client = serving(service);
    Flux<FlightData> endless = Batches.endless(100_000).map(FlightData::of);
    all(client.doPut(PATH, Flux.empty()));
    for (int i = 0; i < 10; i++) {
      closing(
          client
                  .doGet(Payload.EMPTY)
                  .index()
                  .concatMap(element -> element.getT1() < 5 ? Mono.empty() : Mono.never(), 0)
                  .subscribe()
              ::dispose);
      closing(client.doPut(FlightDescriptor.path("stuck"), endless).subscribe()::dispose);
    }
    Batches.awaitUntil(() -> running.get() == 20);

    assertThat(client.doGet(Payload.EMPTY).take(500).count().block(Batches.PATIENCE))
        .isEqualTo(500);
    assertThat(all(client.doPut(PATH, endless.take(500)))).isEmpty();
    assertThat(connections).hasSize(1);
  }

  @Test
  void manyQuickCancellationsKeepTheConnection() {
    FlightClient client = serving(service);
    all(client.doPut(PATH, Flux.empty()));

    Flux.range(0, 600)
        .flatMap(i -> client.doGet(Payload.EMPTY).take(1), 8)
        .blockLast(Batches.PATIENCE.multipliedBy(2));

    assertThat(connections).hasSize(1);
    Batches.awaitUntil(() -> running.get() == 0);
  }

  @Test
  void silentCallsGiveTheirSlotsToANewcomer() throws Exception {
    int port = start(Wire.FLIGHT.server(options.withMaxConnections(5)).exchange(in -> in));
    for (int i = 0; i < 5; i++) {
      closing(
          ArrowFlight.client(Wire.httpClient(port), locationOf(port), options)
                  .doExchange(PATH, Flux.never())
                  .onErrorComplete()
                  .subscribe()
              ::dispose);
    }
    Mono.delay(Duration.ofSeconds(3)).block();

    Outcome.of(Wire.FLIGHT.client(port).exchange(Batches.stream(BATCHES))).assertIs(BATCHES);
    assertThat(errors.take()).hasMessageContaining("maxConnections");
  }

  private <T> Flux<T> counted(FlightCall call, Flux<T> result) {
    connections.add(call.peer().address());
    running.incrementAndGet();
    return result.doFinally(signal -> running.decrementAndGet());
  }
}
