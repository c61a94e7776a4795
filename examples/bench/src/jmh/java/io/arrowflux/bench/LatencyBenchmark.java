package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.RunningServer;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightCall;
import io.arrowflux.transport.flight.FlightData;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.FlightService;
import io.arrowflux.transport.flight.Payload;
import io.arrowflux.transport.tcp.ArrowTcp;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/**
 * Sends 16 rows through an open exchange and waits for their echo, with or without a bulk download.
 * On Flight, both calls share one connection. On TCP each has its own, to two servers that share
 * their event loops.
 */
@State(Scope.Benchmark)
public class LatencyBenchmark {
  private static final String HOST = "127.0.0.1";
  private static final int ROWS = 16;
  private static final int RAMP_UP_MILLIS = 50;

  @Param("")
  public String file = "";

  private final Sinks.Many<RecordBatch> requests = Sinks.many().unicast().onBackpressureBuffer();
  private final BlockingQueue<RecordBatch> echoes = new ArrayBlockingQueue<>(1);
  private final List<RunningServer> servers = new ArrayList<>();
  private Disposable exchange = Disposables.disposed();
  private Disposable download = Disposables.disposed();
  private RecordBatch small;
  private Flux<RecordBatch> load = Flux.never();

  @Setup
  public void start(BenchmarkParams chosen) {
    RecordBatch large = ArrowFlux.read(Path.of(file)).blockFirst();
    small = large.slice(0, ROWS).copy();
    var bulk = ArrowStream.of(large.schema(), Flux.just(large).repeat());
    ArrowClient echoing;
    ArrowClient sending;
    if (chosen.getBenchmark().contains(".tcp")) {
      TcpServer tcp = TcpServer.create().host(HOST);
      echoing =
          ArrowTcp.client(
              TcpClient.create().host(HOST).port(portOf(ArrowTcp.server(tcp).exchange(in -> in))));
      sending =
          ArrowTcp.client(
              TcpClient.create().host(HOST).port(portOf(ArrowTcp.server(tcp).send(bulk))));
    } else {
      int port = portOf(ArrowFlight.server(HttpServer.create().host(HOST)).serve(serviceOf(bulk)));
      echoing =
          ArrowFlight.client("grpc://" + HOST + ":" + port).flight(FlightDescriptor.path("any"));
      sending = echoing;
    }
    exchange =
        echoing.exchange(ArrowStream.of(small.schema(), requests.asFlux())).subscribe(echoes::add);
    if (chosen.getBenchmark().endsWith("BesideBulk")) {
      load = sending.receive();
    }
  }

  /** The download runs only during this side's turn, or it would slow the other side too. */
  @Setup(Level.Iteration)
  public void startLoad() throws InterruptedException {
    download = load.subscribe();
    Thread.sleep(RAMP_UP_MILLIS);
  }

  @TearDown(Level.Iteration)
  public void stopLoad() {
    if (download.isDisposed()) {
      throw new IllegalStateException("the bulk download has ended");
    }
    download.dispose();
  }

  @TearDown
  public void stop() {
    exchange.dispose();
    servers.forEach(RunningServer::close);
  }

  @Benchmark
  public RecordBatch tcpIdle() throws InterruptedException {
    return roundTrip();
  }

  @Benchmark
  public RecordBatch tcpBesideBulk() throws InterruptedException {
    return roundTrip();
  }

  @Benchmark
  public RecordBatch flightIdle() throws InterruptedException {
    return roundTrip();
  }

  @Benchmark
  public RecordBatch flightBesideBulk() throws InterruptedException {
    return roundTrip();
  }

  private RecordBatch roundTrip() throws InterruptedException {
    requests.tryEmitNext(small).orThrow();
    RecordBatch echo = echoes.poll(30, TimeUnit.SECONDS);
    if (echo == null || echo.rowCount() != ROWS) {
      throw new IllegalStateException("the echo is " + echo);
    }
    return echo;
  }

  private int portOf(ArrowServer server) {
    RunningServer running = server.bindNow();
    servers.add(running);
    return running.port();
  }

  private static FlightService serviceOf(ArrowStream bulk) {
    return new FlightService() {
      @Override
      public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
        return Mono.just(
            FlightInfo.of(descriptor, bulk.schema(), List.of(FlightEndpoint.of(Payload.EMPTY))));
      }

      @Override
      public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
        return FlightData.from(bulk);
      }

      @Override
      public Flux<FlightData> doExchange(
          FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
        return in;
      }
    };
  }
}
