package io.arrowflux.transport.flight;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.grpc.Http2Settings;
import io.arrowflux.transport.session.Requests;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.Http2AllocationStrategy;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.ConnectionProvider;

/**
 * Arrow Flight, on your own Reactor Netty server or client.
 *
 * <pre>{@code
 * ArrowFlight.server(HttpServer.create().port(8815)).send(stream).bindNow();
 *
 * FlightClient client = ArrowFlight.client("grpc://localhost:8815");
 * Flux<RecordBatch> batches = client.flight(FlightDescriptor.path("trades")).receive();
 * }</pre>
 *
 * <h2>Pitfalls</h2>
 *
 * <p>A server's {@code readTimeout} resets an upload that pauses. A secure server or client needs
 * an {@code Http2SslContextSpec}, so that TLS agrees on HTTP/2.
 */
public final class ArrowFlight {
  /** The template of all calls' paths, for a POST route of a server that has others too. */
  public static final String ROUTE = Method.SERVICE + "{call}";

  /** The path template of gRPC's health service, which {@link #respond} also answers. */
  public static final String HEALTH_ROUTE = Health.SERVICE + "{call}";

  static final String PROTOCOL = "flight";

  private ArrowFlight() {}

  /** A server with the default options. */
  public static FlightServer<ArrowServer> server(HttpServer server) {
    return server(server, TransportOptions.defaults());
  }

  /** A server for Flight alone. The given one must have no handler. */
  public static FlightServer<ArrowServer> server(HttpServer server, TransportOptions options) {
    HttpServer speaking = Http2Settings.apply(server, false, options.maxConnections());
    return new FlightServer<>(
        handler -> Requests.guarded(PROTOCOL, speaking.handle(handler), options), null);
  }

  /**
   * Adds HTTP/2 to a server that has routes of your own, and guards it as {@code ArrowHttp.guarded}
   * does, for the {@code respond} of both classes.
   */
  public static ArrowServer guarded(HttpServer server, TransportOptions options) {
    return Requests.guarded(
        PROTOCOL, Http2Settings.apply(server, true, options.maxConnections()), options);
  }

  /**
   * Answers one request to {@link #ROUTE}, under the options of {@link #guarded}, or else the
   * default ones.
   */
  public static FlightServer<Mono<Void>> respond(
      HttpServerRequest request, HttpServerResponse response) {
    return new FlightServer<>(handler -> handler.apply(request, response), null);
  }

  /**
   * A client whose calls share connections with those of all others made here.
   *
   * @param location {@code grpc://host:port}, or {@code grpc+tls://host:port}
   */
  public static FlightClient client(String location) {
    return new FlightClient(
        new Caller(SharedPool.CONNECTOR, Location.of(location), TransportOptions.defaults()));
  }

  /** A client with your own pool, TLS settings and options. */
  public static FlightClient client(HttpClient client, String location, TransportOptions options) {
    return new FlightClient(
        new Caller(new Caller.Connector(client), Location.of(location), options));
  }

  private static final class SharedPool {
    /** The default pool opens a connection for every few calls that start at once. */
    static final ConnectionProvider POOL =
        ConnectionProvider.builder("arrowflux-flight")
            .allocationStrategy(Http2AllocationStrategy.builder().minConnections(1).build())
            .pendingAcquireMaxCount(-1)
            .build();

    static final Caller.Connector CONNECTOR = new Caller.Connector(HttpClient.create(POOL));
  }
}
