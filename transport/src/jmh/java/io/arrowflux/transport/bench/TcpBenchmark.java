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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Streams over loopback, with server and client in one JVM. */
@State(Scope.Benchmark)
public class TcpBenchmark {
  static final String HOST = "127.0.0.1";

  @Param("")
  public String file = "";

  private RecordBatch firstBatch;
  private RunningServer server;
  private ArrowClient client;

  @Setup
  public void start() {
    Flux<RecordBatch> workload = ArrowFlux.read(Path.of(file));
    firstBatch = workload.blockFirst();
    List<RecordBatch> batches =
        Collections.nCopies(workload.count().block().intValue(), firstBatch);
    server =
        ArrowTcp.server(TcpServer.create().host(HOST).port(0))
            .send(ArrowStream.of(firstBatch.schema(), Flux.fromIterable(batches)))
            .bindNow();
    client = clientOf(server);
  }

  @TearDown
  public void stop() {
    server.close();
  }

  /** Receives the workload's first batch, as often as the workload has batches. */
  @Benchmark
  public long download() {
    return client.receive().reduce(0L, (sum, batch) -> sum + oneValue(batch)).block();
  }

  /** One exchange with an echo server that stays open. */
  @State(Scope.Benchmark)
  public static class Exchange {
    private final Sinks.Many<RecordBatch> requests = Sinks.many().unicast().onBackpressureBuffer();
    private final BlockingQueue<RecordBatch> replies = new LinkedBlockingQueue<>();
    private RunningServer echo;
    private Disposable call;

    @Setup
    public void open(TcpBenchmark tcp) {
      echo = ArrowTcp.server(TcpServer.create().host(HOST).port(0)).exchange(in -> in).bindNow();
      call =
          clientOf(echo)
              .exchange(ArrowStream.of(tcp.firstBatch.schema(), requests.asFlux()))
              .subscribe(replies::add);
    }

    @TearDown
    public void close() {
      call.dispose();
      echo.close();
    }
  }

  /** From a thread of the caller's and back to it, as Flight's blocking client does. */
  @Benchmark
  public long roundTrip(Exchange exchange) throws InterruptedException {
    exchange.requests.tryEmitNext(firstBatch).orThrow();
    return oneValue(exchange.replies.take());
  }

  private static ArrowClient clientOf(RunningServer server) {
    return ArrowTcp.client(TcpClient.create().host(HOST).port(server.port()));
  }

  private static long oneValue(RecordBatch batch) {
    return (long) batch.column(2).getDouble(batch.rowCount() - 1);
  }
}
