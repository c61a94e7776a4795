package io.arrowflux.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Wire;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Thousands of slow streams at once, with both ends in this JVM. The profile "load" runs it. */
class SlowStreamsLoad {
  private static final int STREAMS = 5_000;
  private static final int BATCHES = 20;
  private static final int ROWS = 100;
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_RUN = Duration.ofMinutes(3);

  private final AtomicInteger open = new AtomicInteger();
  private final Sinks.Empty<Void> allOpen = Sinks.empty();

  @ParameterizedTest
  @EnumSource(names = {"TCP", "HTTP", "WEBSOCKET", "FLIGHT"})
  void everyRowArrives(Wire wire) {
    List<RecordBatch> batches =
        LongStream.range(0, BATCHES).mapToObj(SlowStreamsLoad::batch).toList();
    // No stream ends before all have begun.
    Flux<RecordBatch> feed =
        Flux.fromIterable(batches)
            .concatMap(batch -> Mono.just(batch).delayElement(PAUSE), 0)
            .concatWith(allOpen.asMono().cast(RecordBatch.class));

    try (RunningServer server =
        wire.server(TransportOptions.defaults()).send(Batches.stream(feed)).bindNow()) {
      ArrowClient client = wire.unpooledClient(server.port(), TransportOptions.defaults());
      var rows =
          Flux.range(0, STREAMS)
              .delayElements(Duration.ofMillis(1))
              .flatMap(stream -> countRowsInOrder(client), STREAMS)
              .collectList()
              .toFuture();
      allOpen.asMono().or(Mono.fromFuture(rows, true).then()).block(LONGEST_RUN);
      String memory = liveMemory();

      assertThat(Mono.fromFuture(rows).block(LONGEST_RUN))
          .hasSize(STREAMS)
          .containsOnly((long) BATCHES * ROWS);
      int threads = ManagementFactory.getThreadMXBean().getPeakThreadCount();
      System.out.printf(
          "%s: %,d streams, %,d rows, %d threads at most, %s%n",
          wire, STREAMS, STREAMS * BATCHES * ROWS, threads, memory);
      assertThat(threads).isLessThan(40);
    }
  }

  private Mono<Long> countRowsInOrder(ArrowClient client) {
    var next = new AtomicLong();
    return client
        .receive(
            in -> {
              if (open.incrementAndGet() == STREAMS) {
                allOpen.emitEmpty(Sinks.EmitFailureHandler.FAIL_FAST);
              }
              return Batches.ROWS.fromStream(in);
            })
        .doOnNext(row -> assertThat(row.id()).isEqualTo(next.getAndIncrement()))
        .count();
  }

  private static RecordBatch batch(long number) {
    return Batches.ROWS.toBatch(
        LongStream.range(number * ROWS, (number + 1) * ROWS)
            .mapToObj(id -> new Batches.Row(id, "row " + id))
            .toList());
  }

  private static String liveMemory() {
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    long direct =
        ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT).metric().usedDirectMemory();
    return "%d MiB of live heap and %d MiB direct".formatted(heap >> 20, direct >> 20);
  }
}
