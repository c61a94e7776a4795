package io.arrowflux.bench.flight;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightServer;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The peer for the network: Arrow Flight on loopback, with server and client in one JVM. */
@State(Scope.Benchmark)
public class FlightBenchmark {
  private static final String HOST = "127.0.0.1";

  @Param("")
  public String file = "";

  private final BufferAllocator allocator = new RootAllocator();
  private final ExecutorService calls = Executors.newCachedThreadPool();
  private ArrowStreamReader firstBatch;
  private long expected;
  private FlightServer server;
  private FlightClient client;

  @Setup
  public void start() throws IOException {
    int count = 0;
    try (ArrowStreamReader all = open()) {
      while (all.loadNextBatch()) {
        count++;
      }
    }
    firstBatch = open();
    firstBatch.loadNextBatch();
    var producer = new RepeatingProducer(firstBatch.getVectorSchemaRoot(), count);
    expected = count * oneValue(firstBatch.getVectorSchemaRoot());
    server =
        FlightServer.builder(allocator, Location.forGrpcInsecure(HOST, 0), producer)
            .executor(calls)
            .build()
            .start();
    client =
        FlightClient.builder(allocator, Location.forGrpcInsecure(HOST, server.getPort())).build();
  }

  @TearDown
  public void stop() throws IOException, InterruptedException {
    client.close();
    server.close();
    calls.shutdownNow();
    firstBatch.close();
  }

  /** DoGet of the workload's first batch, as often as the workload has batches. */
  @Benchmark
  public long download() throws Exception {
    long sum = 0;
    FlightStream stream = client.getStream(new Ticket(new byte[0]));
    while (stream.next()) {
      sum += oneValue(stream.getRoot());
    }
    stream.close();
    if (sum != expected) {
      throw new IllegalStateException("the values add up to " + sum + ", not " + expected);
    }
    return sum;
  }

  private ArrowStreamReader open() throws IOException {
    InputStream bytes = Files.newInputStream(Path.of(file));
    return new ArrowStreamReader(bytes, allocator);
  }

  private static long oneValue(VectorSchemaRoot root) {
    return (long) ((Float8Vector) root.getVector(2)).get(root.getRowCount() - 1);
  }
}
