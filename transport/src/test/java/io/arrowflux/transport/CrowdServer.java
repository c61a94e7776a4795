package io.arrowflux.transport;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.testing.Batches;
import io.arrowflux.transport.testing.Gauge;
import io.arrowflux.transport.testing.Heavy;
import io.arrowflux.transport.testing.Watchdog;
import io.arrowflux.transport.testing.Wire;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The server of {@link CrowdLoad}. It echoes, unless a batch's id asks for something else. */
public final class CrowdServer {
  static final long STORE_SLOWLY = -1;
  static final long SEND_FRESH = -2;
  static final long SEND_SHARED = -3;
  static final long DROP_ALL = -4;
  static final long FAIL = -5;

  private static final Flux<RecordBatch> FRESH = Heavy.fresh(1 << 20);
  private static final Flux<RecordBatch> SHARED = Batches.endless(128 << 10);

  private CrowdServer() {}

  /** Prints its port, serves until stdin ends, and fails if memory has run out or leaked. */
  public static void main(String[] arguments) throws IOException {
    Watchdog.watchBuffers();
    var gauge = new Gauge();
    var outOfMemory = new AtomicInteger();
    var directPeak = new AtomicLong();
    Flux.interval(Duration.ofMillis(20))
        .onBackpressureDrop()
        .subscribe(tick -> directPeak.accumulateAndGet(directBytes(), Math::max));
    TransportOptions options =
        TransportOptions.defaults()
            .withListener(gauge)
            .withErrorHandler(
                (peer, error) ->
                    Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                        .filter(OutOfMemoryError.class::isInstance)
                        .forEach(cause -> outOfMemory.incrementAndGet()));
    try (RunningServer server =
        Wire.valueOf(arguments[0])
            .server(options)
            .exchange(in -> Batches.stream(in.batches().concatMap(CrowdServer::answer, 0)))
            .bindNow()) {
      System.out.println(server.port());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    Batches.awaitUntil(() -> gauge.memory.get() == 0);
    Watchdog.lookForLeaks();
    List<?> leaks = Watchdog.takeFindings();
    System.out.printf(
        "%d MiB charged and %d MiB direct at most, %d waits, %d evictions, %d out of memory, leaks: %s%n",
        gauge.peak.get() >> 20,
        directPeak.get() >> 20,
        gauge.waits.get(),
        gauge.evictions.get(),
        outOfMemory.get(),
        leaks);
    boolean bounded = directPeak.get() < options.maxMemoryBytes();
    System.exit(bounded && outOfMemory.get() == 0 && leaks.isEmpty() ? 0 : 1);
  }

  private static long directBytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }

  private static Publisher<RecordBatch> answer(RecordBatch batch) {
    long id = batch.schema().contains("id") ? batch.column("id").getLong(0) : STORE_SLOWLY;
    if (id == STORE_SLOWLY) {
      return Mono.just(batch).delayElement(Duration.ofSeconds(2)).ignoreElement();
    } else if (id == SEND_FRESH || id == SEND_SHARED) {
      return id == SEND_FRESH ? FRESH : SHARED;
    } else if (id == DROP_ALL) {
      return Batches.stream(SHARED).filter((any, row) -> false).batches();
    }
    return id == FAIL ? Mono.error(new IOException("the store has failed")) : Mono.just(batch);
  }
}
