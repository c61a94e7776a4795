package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.Position;
import io.arrowflux.Resumable;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.examples.Trade;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.netty.channel.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

@Command(
    name = "demo",
    description =
        "Stream over TCP on loopback, also through a dropped connection, and check the totals.")
final class DemoCommand implements Callable<Integer> {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String LINE = "%-8s %12s %8s %12s %8s %22s";
  private static final int DISTINCT_TRADES = 100_000;
  private static final int REPEATS = 30;
  private static final int BATCH_ROWS = 4_096;
  private static final Duration PAUSE = Duration.ofMillis(2);

  private final Shell shell;

  @Parameters(
      paramLabel = "SRC",
      arity = "0..1",
      description = "The stream or file to send. Default: generated trades.")
  private @Nullable Location source;

  @Mixin private final RequestOptions request = new RequestOptions();

  DemoCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() throws IOException {
    Source rows =
        source == null
            ? Source.of(trades())
            : Spool.repeatable(request.source(source), shell.stop());
    ArrowSource data = rows.asSource();
    var expected = new Totals();
    Flux.from(data.open(in -> in.batches().doOnNext(expected::add).then())).blockLast();

    shell.print(
        (source == null ? "generated trades -> filter -> select" : source)
            + " -> rebatch -> TCP on loopback");
    shell.print(
        LINE.formatted("consumer", "rows", "seconds", "rows/s", "MB/s", "peak bytes in flight"));
    Totals slow = stream(data, "slow", batch -> Mono.just(batch).delayElement(PAUSE));
    Totals fast = stream(data, "fast", Mono::just);
    List<Totals> received = List.of(slow, fast, resumed(rows, expected.rows() / 2));
    if (!received.stream().allMatch(expected::matches)) {
      shell.report("the totals differ: sent " + expected + ", received " + received);
      return Main.FAILURE;
    }
    shell.print("totals match: " + expected);
    return ExitCode.OK;
  }

  /** Made once and repeated, so that the figures are the stream's and not the generator's. */
  private static ArrowStream trades() {
    return Rows.of(Trade.class).stream(Trade.generate(DISTINCT_TRADES))
        .filter((batch, row) -> batch.column("qty").getInt(row) >= 100)
        .select("time", "sym", "price", "qty")
        .transform(batches -> batches.cache().repeat(REPEATS - 1));
  }

  /** The client's socket is closed under it once, when so many rows have come. */
  private Totals resumed(Source data, long rowsBeforeDrop) {
    var totals = new Totals();
    var socket = new AtomicReference<@Nullable Channel>();
    var dropped = new AtomicBoolean();
    try (RunningServer server =
        ArrowTcp.server(
                TcpServer.create().host(LOOPBACK),
                TransportOptions.defaults().withErrorHandler((peer, error) -> {}))
            .sendResumable(numbered(data))
            .bindNow()) {
      TcpClient tcp =
          TcpClient.create()
              .host(LOOPBACK)
              .port(server.port())
              .doOnConnected(connection -> socket.set(connection.channel()));
      var resumedAt = new AtomicLong(-1);
      ArrowTcp.client(tcp)
          .resuming(
              ResumeOptions.defaults()
                  .withMaxTries(3)
                  .withRetryListener(failure -> resumedAt.set(totals.rows())))
          .receive()
          .doOnNext(
              batch -> {
                totals.add(batch);
                if (totals.rows() >= rowsBeforeDrop && !dropped.getAndSet(true)) {
                  var unused = Objects.requireNonNull(socket.get()).close();
                }
              })
          .blockLast();
      shell.print(
          resumedAt.get() < 0
              ? "the stream was too short to drop its connection"
              : String.format(
                  Locale.ROOT,
                  "the connection was dropped, and resumed at row %,d",
                  resumedAt.get()));
    }
    return totals;
  }

  private static Resumable numbered(Source data) {
    return new Resumable() {
      @Override
      public <T> Flux<T> read(
          Position from, BiFunction<Position, ArrowStream, ? extends Publisher<T>> scope) {
        Position first = from.within("demo", 0, Long.MAX_VALUE);
        return data.read(
            Reading.DEFAULT,
            in ->
                Flux.from(
                    scope.apply(first, in.slice(first.row(), Long.MAX_VALUE).rebatch(BATCH_ROWS))));
      }
    };
  }

  private Totals stream(
      ArrowSource data, String name, Function<RecordBatch, Mono<RecordBatch>> consumer) {
    var inFlight = new InFlight();
    var totals = new Totals();
    ArrowSource chain =
        out ->
            data.open(
                in ->
                    out.apply(
                        in.rebatch(BATCH_ROWS)
                            .transform(batches -> batches.doOnNext(inFlight::sent))));
    try (RunningServer server =
        ArrowTcp.server(TcpServer.create().host(LOOPBACK)).send(chain).bindNow()) {
      ArrowTcp.client(TcpClient.create().host(LOOPBACK).port(server.port()))
          .receive()
          .concatMap(consumer)
          .doOnNext(totals::add)
          .doOnNext(batch -> inFlight.consumed())
          .blockLast();
    }
    double seconds = inFlight.seconds();
    shell.print(
        String.format(
            Locale.ROOT,
            "%-8s %,12d %8.2f %,12.0f %,8.1f %,22d",
            name,
            totals.rows(),
            seconds,
            totals.rows() / seconds,
            inFlight.totalBytes() / 1e6 / seconds,
            inFlight.peakBytes()));
    return totals;
  }
}
