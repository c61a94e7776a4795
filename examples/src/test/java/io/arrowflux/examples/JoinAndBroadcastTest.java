package io.arrowflux.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.tcp.TcpClient;

@Timeout(120)
class JoinAndBroadcastTest {
  private static final int BATCHES = 400;
  private static final int ROWS = 10_000;

  @Test
  void aStalledSubscriberHoldsUpNobody(@TempDir Path folder) throws Exception {
    Path yesterday =
        written(
            folder.resolve("a.arrows"),
            DataType.dictionaryOf(DataType.INT8, DataType.UTF8),
            DataType.INT16);
    Path today = written(folder.resolve("b.arrows"), DataType.UTF8_VIEW, DataType.INT64);
    Sinks.Empty<Void> allAreIn = Sinks.empty();
    var readOfA = new AtomicInteger();
    var readOfB = new AtomicInteger();
    // The first batch opens the servers, and the others wait for their subscribers. The feed then
    // stays close to the two healthy ones, so that a busy machine cannot make them lose their
    // place.
    UnaryOperator<Flux<RecordBatch>> gate =
        batches ->
            batches
                .index()
                .concatMap(
                    batch ->
                        Mono.just(batch.getT2())
                            .delayUntil(
                                any ->
                                    batch.getT1() == 1
                                        ? allAreIn.asMono()
                                        : untilRead(batch.getT1() - 50, readOfA, readOfB)),
                    0);
    var feeds = new LinkedBlockingQueue<Map.Entry<String, RunningServer>>();
    var job =
        JoinAndBroadcast.joined(
                yesterday, today, trades -> JoinAndBroadcast.bySymbol(trades.transform(gate)))
            .doOnNext(feeds::add)
            .then()
            .toFuture();
    Map<String, RunningServer> servers = Map.ofEntries(feeds.take(), feeds.take());

    try (RunningServer a = servers.get("A");
        RunningServer b = servers.get("B")) {
      var sumOfA = sum(a, readOfA).toFuture();
      var sumOfB = sum(b, readOfB).toFuture();
      untilRead(1, readOfA, readOfB).block();
      try (var stalled = new Socket(InetAddress.getLoopbackAddress(), a.port())) {
        assertThat(stalled.getInputStream().read()).isNotNegative();
        allAreIn.tryEmitEmpty().orThrow();

        assertThat(sumOfA.get()).isEqualTo(2L * BATCHES * ROWS / 2);
        assertThat(sumOfB.get()).isEqualTo(2L * BATCHES * ROWS);
        assertThat(job).succeedsWithin(Duration.ofSeconds(10));
        assertThatThrownBy(
                () ->
                    ArrowMessages.decodeStream(
                        ByteBuffer.wrap(stalled.getInputStream().readAllBytes())))
            .isInstanceOfAny(ArrowException.class, IOException.class);
      }
    }
  }

  private static Mono<Void> untilRead(long batches, AtomicInteger ofA, AtomicInteger ofB) {
    return Mono.delay(Duration.ofMillis(1))
        .repeat(() -> Math.min(ofA.get(), ofB.get()) < batches)
        .then();
  }

  private static Mono<Long> sum(RunningServer server, AtomicInteger read) {
    return ArrowTcp.client(TcpClient.create().host("127.0.0.1").port(server.port()))
        .receive()
        .doOnNext(batch -> read.incrementAndGet())
        .reduce(0L, (sum, batch) -> sum + LongStream.of(batch.column("qty").toLongArray()).sum());
  }

  /** A has the quantity 1, and B has 2. */
  private static Path written(Path path, DataType text, DataType number) {
    BatchBuilder rows =
        RecordBatch.builder(Schema.of(Field.nullable("sym", text), Field.nullable("qty", number)));
    IntStream.range(0, ROWS).forEach(row -> rows.addRow(row % 2 == 0 ? "A" : "B", 1 + row % 2));
    RecordBatch batch = rows.build();
    ArrowFlux.write(path, ArrowStream.of(batch.schema(), Flux.just(batch).repeat(BATCHES - 1)))
        .block();
    return path;
  }
}
