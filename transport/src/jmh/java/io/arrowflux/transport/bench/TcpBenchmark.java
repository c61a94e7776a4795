package io.arrowflux.transport.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Streams over loopback, with server and client in one JVM. */
@State(Scope.Benchmark)
public class TcpBenchmark {
  static final String HOST = "127.0.0.1";

  @Param("")
  public String file = "";

  private long expected;
  private RunningServer server;
  private ArrowClient client;

  @Setup
  public void start() {
    Flux<RecordBatch> workload = ArrowFlux.read(Path.of(file));
    RecordBatch firstBatch = workload.blockFirst();
    List<RecordBatch> batches =
        Collections.nCopies(workload.count().block().intValue(), firstBatch);
    server =
        ArrowTcp.server(TcpServer.create().host(HOST).port(0))
            .send(ArrowStream.of(firstBatch.schema(), Flux.fromIterable(batches)))
            .bindNow();
    client = ArrowTcp.client(TcpClient.create().host(HOST).port(server.port()));
    expected = batches.size() * oneValue(firstBatch);
  }

  @TearDown
  public void stop() {
    server.close();
  }

  /** Receives the workload's first batch, as often as the workload has batches. */
  @Benchmark
  public long download() {
    long sum = client.receive().reduce(0L, (total, batch) -> total + oneValue(batch)).block();
    if (sum != expected) {
      throw new IllegalStateException("the values add up to " + sum + ", not " + expected);
    }
    return sum;
  }

  private static long oneValue(RecordBatch batch) {
    return (long) batch.column(2).getDouble(batch.rowCount() - 1);
  }
}
