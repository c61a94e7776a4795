package io.arrowflux.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

@Timeout(60)
class ExamplesTest {
  private static final Rows<Trade> ROWS = Rows.of(Trade.class);
  private static final List<Trade> TRADES = Trade.generate(25_000).collectList().block();
  private static final ArrowStream STREAM = ROWS.stream(Flux.fromIterable(TRADES));

  @Test
  void serveRecordsSendsThemAll() {
    try (RunningServer server = ServeRecords.start(0, Flux.fromIterable(TRADES))) {
      assertThat(clientOf(server).receive(ROWS::fromStream).collectList().block())
          .isEqualTo(TRADES);
    }
  }

  @Test
  void readRecordsAddsUpTheTurnover() {
    Flux<Trade> trades =
        Flux.just(new Trade(1, Instant.EPOCH, "A", 2.5, 4), new Trade(2, Instant.EPOCH, "B", 3, 1));

    try (RunningServer server = ServeRecords.start(0, trades)) {
      assertThat(ReadRecords.turnover(server.port()).block()).isEqualTo(13);
    }
  }

  @Test
  void slimAndForwardKeepsTwoColumnsAndRebatches() {
    RecordBatch slim = ROWS.toBatch(TRADES).select("sym", "price");

    assertThat(forwarded(STREAM).batches().toIterable())
        .containsExactly(
            slim.slice(0, 10_000), slim.slice(10_000, 10_000), slim.slice(20_000, 5_000));
  }

  @Test
  void slimAndForwardKeepsTheSchemaOfAnEmptyStream() {
    assertThat(forwarded(ROWS.stream(Flux.empty())).schema())
        .isEqualTo(ROWS.schema().select("sym", "price"));
  }

  @Test
  void ingestSlowlyLosesNoTail() {
    Sinks.Many<RecordBatch> stored = Sinks.many().replay().all();

    try (RunningServer server =
        IngestSlowly.start(
            0,
            batch ->
                Mono.just(batch)
                    .delayElement(Duration.ofMillis(5))
                    .doOnNext(stored::tryEmitNext))) {
      clientOf(server).send(STREAM).block();

      assertThat(
              stored
                  .asFlux()
                  .transform(ROWS.fromBatches())
                  .take(TRADES.size())
                  .collectList()
                  .block())
          .isEqualTo(TRADES);
    }
  }

  @Test
  void compressFileWritesASmallerFileOfTheSameRows(@TempDir Path folder) throws IOException {
    Path plain = folder.resolve("trades.arrows");
    Path small = folder.resolve("trades.arrow");
    ArrowFlux.write(plain, STREAM).block();

    CompressFile.main(new String[] {plain.toString(), small.toString()});

    assertThat(Files.size(small)).isLessThan(Files.size(plain) * 3 / 4);
    assertThat(ArrowFlux.read(small, ROWS::fromStream).collectList().block()).isEqualTo(TRADES);
  }

  private static ArrowStream forwarded(ArrowStream sent) {
    var arrived = new CompletableFuture<ArrowStream>();
    Function<ArrowStream, Mono<?>> keep =
        in ->
            in.batches()
                .collectList()
                .doOnNext(
                    all -> arrived.complete(ArrowStream.of(in.schema(), Flux.fromIterable(all))));
    try (RunningServer last =
            ArrowTcp.server(TcpServer.create().host("127.0.0.1")).receive(keep).bindNow();
        RunningServer forwarder = SlimAndForward.start(0, last.port())) {
      clientOf(forwarder).send(sent).block();
      return Mono.fromFuture(arrived).block();
    }
  }

  private static ArrowClient clientOf(RunningServer server) {
    return ArrowTcp.client(TcpClient.create().host("127.0.0.1").port(server.port()));
  }
}
