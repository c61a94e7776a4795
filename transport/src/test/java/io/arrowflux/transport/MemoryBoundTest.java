package io.arrowflux.transport;

import static io.arrowflux.transport.testing.Batches.stream;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.NetworkTest;
import io.arrowflux.transport.testing.Wire;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A peer that reads nothing holds at most 16 MiB and a batch. What is measured is all that the
 * source has given up, so the kernel's buffers and the peer's own count against the bound too.
 */
class MemoryBoundTest extends NetworkTest {
  private static final int BOUND = 16 << 20;

  private final AtomicLong given = new AtomicLong();

  @ParameterizedTest
  @EnumSource
  void aClientThatReadsNothingStopsTheSource(Wire wire) {
    int port = start(wire.server(options).send(stream(counted(1_000_000))));

    takeOneBatch(wire.client(port).receive());

    assertThat(settled()).isLessThan(BOUND + 2 * 1_000_000);
  }

  @ParameterizedTest
  @EnumSource
  void aSinkThatReadsNothingStopsTheSender(Wire wire) {
    int port =
        start(wire.server(options).receive(in -> in.batches().concatMap(batch -> Mono.never(), 0)));

    closing(wire.client(port).send(stream(counted(5_000))).onErrorComplete().subscribe()::dispose);

    assertThat(settled()).isLessThan(BOUND + 2 * 5_000);
  }

  /** Here the bytes lie in four socket buffers, so only those inside the server are counted. */
  @ParameterizedTest
  @EnumSource
  void anExchangeHoldsLittleForAClientThatOnlyWrites(Wire wire) {
    var received = new AtomicLong();
    StreamListener listener =
        new StreamListener() {
          @Override
          public void onBytes(Peer peer, Direction direction, int count) {
            received.addAndGet(direction == Direction.IN ? count : 0);
          }
        };
    int port = start(wire.server(options.withListener(listener)).exchange(in -> in));

    takeOneBatch(wire.client(port).exchange(stream(counted(100_000))));
    Batches.awaitUntil(() -> received.get() >= 100_000);

    assertThat(settled()).isLessThan(2L * BOUND);
    assertThat(received.get()).isBetween(100_000L, BOUND + 2 * 100_000L);
  }

  private void takeOneBatch(Flux<RecordBatch> batches) {
    closing(batches.concatMap(batch -> Mono.never(), 0).onErrorComplete().subscribe()::dispose);
  }

  private Flux<RecordBatch> counted(int batchBytes) {
    return Batches.endless(batchBytes).doOnNext(batch -> given.addAndGet(batch.byteSize()));
  }

  /**
   * Waits until the source stands still or is far past the bound. A slow machine only finds less.
   */
  private long settled() {
    return Flux.interval(Duration.ofMillis(100))
        .onBackpressureDrop()
        .map(tick -> given.get())
        .buffer(3, 1)
        .filter(
            seen ->
                (seen.get(0) > 0 && seen.get(0).equals(seen.get(2))) || seen.get(2) > 4L * BOUND)
        .blockFirst(Batches.PATIENCE)
        .get(2);
  }
}
