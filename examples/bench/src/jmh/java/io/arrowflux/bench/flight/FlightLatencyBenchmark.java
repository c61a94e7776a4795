package io.arrowflux.bench.flight;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightDescriptor;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/** The peer for latency: 16 rows through an open DoExchange of Arrow Flight, and their echo. */
@State(Scope.Benchmark)
public class FlightLatencyBenchmark {
  private static final String HOST = "127.0.0.1";
  private static final int ROWS = 16;
  private static final int RAMP_UP_MILLIS = 50;

  @Param("")
  public String file = "";

  private final BufferAllocator allocator = new RootAllocator();
  private final ExecutorService calls = Executors.newCachedThreadPool();
  private Future<?> download = new CompletableFuture<>();
  private FlightServer server;
  private FlightClient client;
  private FlightStream bulk;
  private FlightClient.ExchangeReaderWriter exchange;

  @Setup
  public void start() throws IOException {
    var reader = new ArrowStreamReader(Files.newInputStream(Path.of(file)), allocator);
    reader.loadNextBatch();
    VectorSchemaRoot large = reader.getVectorSchemaRoot();
    server =
        FlightServer.builder(
                allocator,
                Location.forGrpcInsecure(HOST, 0),
                new RepeatingProducer(large, Integer.MAX_VALUE))
            .executor(calls)
            .build()
            .start();
    client =
        FlightClient.builder(allocator, Location.forGrpcInsecure(HOST, server.getPort())).build();
    exchange = client.doExchange(FlightDescriptor.path("any"));
    exchange.getWriter().start(large.slice(0, ROWS));
  }

  /** The download runs only during this side's turn, or it would slow the other side too. */
  @Setup(Level.Iteration)
  public void startLoad(BenchmarkParams chosen) throws InterruptedException {
    if (chosen.getBenchmark().endsWith("BesideBulk")) {
      FlightStream stream = client.getStream(new Ticket(new byte[0]));
      bulk = stream;
      download =
          calls.submit(
              () -> {
                try (stream) {
                  while (stream.next()) {
                    // Receiving it is the load.
                  }
                }
                return null;
              });
    }
    Thread.sleep(RAMP_UP_MILLIS);
  }

  @TearDown(Level.Iteration)
  public void stopLoad() {
    if (download.isDone()) {
      throw new IllegalStateException("the bulk download has ended");
    }
    if (bulk != null) {
      bulk.cancel("measured", null);
    }
  }

  @TearDown
  public void stop() {
    exchange.getReader().cancel("measured", null);
    server.shutdown();
    calls.shutdownNow();
  }

  @Benchmark
  public void exchangeIdle() {
    roundTrip();
  }

  @Benchmark
  public void exchangeBesideBulk() {
    roundTrip();
  }

  private void roundTrip() {
    exchange.getWriter().putNext();
    if (!exchange.getReader().next() || exchange.getReader().getRoot().getRowCount() != ROWS) {
      throw new IllegalStateException("no echo has come");
    }
  }
}
