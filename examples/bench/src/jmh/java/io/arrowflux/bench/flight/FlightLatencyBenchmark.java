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

  @Param("")
  public String file = "";

  private final BufferAllocator allocator = new RootAllocator();
  private final ExecutorService calls = Executors.newCachedThreadPool();
  private Future<?> download = new CompletableFuture<>();
  private FlightServer server;
  private FlightClient.ExchangeReaderWriter exchange;

  @Setup
  public void start(BenchmarkParams chosen) throws IOException {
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
    FlightClient client =
        FlightClient.builder(allocator, Location.forGrpcInsecure(HOST, server.getPort())).build();
    exchange = client.doExchange(FlightDescriptor.path("any"));
    exchange.getWriter().start(large.slice(0, ROWS));
    if (chosen.getBenchmark().endsWith("BesideBulk")) {
      FlightStream bulk = client.getStream(new Ticket(new byte[0]));
      download =
          calls.submit(
              () -> {
                while (bulk.next()) {
                  // Receiving it is the load.
                }
              });
    }
  }

  @TearDown
  public void stop() {
    if (download.isDone()) {
      throw new IllegalStateException("the bulk download has ended");
    }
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
