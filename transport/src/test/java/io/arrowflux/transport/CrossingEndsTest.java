package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Gauge;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;

/**
 * Clients leave just as their server shuts down, so that errors and cancellations cross on
 * different threads. Nothing may be logged, leaked or stay charged. For a longer search, set the
 * system property {@code crossing.rounds}.
 */
class CrossingEndsTest extends NetworkTest {
  private static final int ROUNDS = Integer.getInteger("crossing.rounds", 3);
  private static final int CALLS = 8;
  private static final ArrowStream QUIET = Heavy.thenSilence(Batches.batch(0, 100));

  private final Gauge gauge = new Gauge();

  @ParameterizedTest
  @EnumSource
  void clientsLeaveAsTheServerShutsDown(Wire wire) throws InterruptedException {
    var random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      cross(wire, round % 3, random);
    }
    Batches.awaitUntil(() -> gauge.memory.get() == 0);
  }

  private void cross(Wire wire, int verb, Random random) throws InterruptedException {
    var started = new Semaphore(0);
    Endpoint<ArrowServer> endpoint = wire.server(options.withListener(gauge));
    ArrowServer handling =
        switch (verb) {
          case 0 -> endpoint.receive(in -> in.batches().doOnNext(batch -> started.release()));
          case 1 -> endpoint.send(QUIET);
          default -> endpoint.exchange(in -> in);
        };
    try (RunningServer server = handling.bindNow()) {
      ArrowClient client = wire.client(server.port());
      Flux<RecordBatch> call =
          switch (verb) {
            case 0 -> client.send(QUIET).thenMany(Flux.empty());
            case 1 -> client.receive();
            default -> client.exchange(QUIET);
          };
      Disposable.Composite calls = Disposables.composite();
      for (int i = 0; i < CALLS; i++) {
        calls.add(call.onErrorComplete().subscribe(batch -> started.release()));
      }
      assertThat(started.tryAcquire(CALLS, PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();

      boolean serverFirst = random.nextBoolean();
      (serverFirst ? server : calls).dispose();
      LockSupport.parkNanos(random.nextInt(1_000_000));
      (serverFirst ? calls : server).dispose();
      server.onDispose().block(PATIENCE);
    }
  }
}
