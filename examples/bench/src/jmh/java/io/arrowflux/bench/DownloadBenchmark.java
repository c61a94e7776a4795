package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ResumingClient;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightClient;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.Payload;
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
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Streams over loopback, with server and client in one JVM. */
@State(Scope.Benchmark)
public class DownloadBenchmark {
  private static final String HOST = "127.0.0.1";

  @Param("")
  public String file = "";

  private long expected;
  private RunningServer tcpServer;
  private RunningServer resumableServer;
  private RunningServer flightServer;
  private ArrowClient tcpClient;
  private ResumingClient resumingClient;
  private FlightClient flightClient;

  @Setup
  public void start() {
    Flux<RecordBatch> workload = ArrowFlux.read(Path.of(file));
    RecordBatch firstBatch = workload.blockFirst();
    List<RecordBatch> batches =
        Collections.nCopies(workload.count().block().intValue(), firstBatch);
    var stream = ArrowStream.of(firstBatch.schema(), Flux.fromIterable(batches));
    tcpServer = ArrowTcp.server(TcpServer.create().host(HOST).port(0)).send(stream).bindNow();
    tcpClient = ArrowTcp.client(TcpClient.create().host(HOST).port(tcpServer.port()));
    resumableServer =
        ArrowTcp.server(TcpServer.create().host(HOST).port(0))
            .sendResumable(
                Resumable.of(
                    "workload", row -> row == 0 ? stream : stream.slice(row, Long.MAX_VALUE)))
            .bindNow();
    resumingClient =
        ArrowTcp.client(TcpClient.create().host(HOST).port(resumableServer.port())).resuming();
    flightServer =
        ArrowFlight.server(HttpServer.create().host(HOST).port(0)).send(stream).bindNow();
    flightClient = ArrowFlight.client("grpc://" + HOST + ":" + flightServer.port());
    expected = batches.size() * oneValue(firstBatch);
  }

  @TearDown
  public void stop() {
    tcpServer.close();
    resumableServer.close();
    flightServer.close();
  }

  @Benchmark
  public long tcp() {
    return checkedSum(tcpClient.receive());
  }

  @Benchmark
  public long resuming() {
    return checkedSum(resumingClient.receive());
  }

  @Benchmark
  public long flight() {
    return checkedSum(flightClient.doGet(Payload.EMPTY).mapNotNull(FlightData::batch));
  }

  /** Receives the workload's first batch, as often as the workload has batches. */
  private long checkedSum(Flux<RecordBatch> batches) {
    long sum = batches.reduce(0L, (total, batch) -> total + oneValue(batch)).block();
    if (sum != expected) {
      throw new IllegalStateException("the values add up to " + sum + ", not " + expected);
    }
    return sum;
  }

  private static long oneValue(RecordBatch batch) {
    return (long) batch.column(2).getDouble(batch.rowCount() - 1);
  }
}
