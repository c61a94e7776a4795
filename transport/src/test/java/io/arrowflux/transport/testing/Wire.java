package io.arrowflux.transport.testing;

import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.flight.FlightDescriptor;
import io.arrowflux.transport.flight.FlightEndpoint;
import io.arrowflux.transport.flight.FlightInfo;
import io.arrowflux.transport.flight.Payload;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import io.netty.channel.ChannelOption;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.Http2AllocationStrategy;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;
import reactor.netty.tcp.TcpClient;
import reactor.netty.tcp.TcpServer;

/** Each transport, on loopback. Those with TLS have it mutual. */
public enum Wire {
  TCP,
  TCP_TLS13,
  TCP_TLS12,
  HTTP,
  HTTPS,
  HTTP2,
  WEBSOCKET,
  WEBSOCKET_SELF_CONTAINED,
  WEBFLUX,
  FLIGHT,
  FLIGHT_TLS;

  public static final String HOST = "127.0.0.1";

  /** Left to itself, the kernel may hold 32 MiB for a socket, which would pass for our memory. */
  private static final int RECEIVE_BUFFER = 512 << 10;

  /** Spares the call for a flight's info, so that each verb is one call here too. */
  private static final FlightInfo ONE_PART =
      FlightInfo.of(FlightDescriptor.path("any"), null, List.of(FlightEndpoint.of(Payload.EMPTY)));

  private static final ConnectionProvider SHARED_CONNECTIONS =
      ConnectionProvider.builder("shared")
          .allocationStrategy(Http2AllocationStrategy.builder().minConnections(1).build())
          .pendingAcquireMaxCount(-1)
          .build();

  public static TcpServer tcpServer() {
    return TcpServer.create()
        .host(HOST)
        .port(0)
        .childOption(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER);
  }

  public static HttpServer httpServer() {
    return HttpServer.create()
        .host(HOST)
        .port(0)
        .childOption(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER);
  }

  public static TcpClient tcpClient(int port) {
    return TcpClient.create().host(HOST).port(port).option(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER);
  }

  public static HttpClient httpClient(int port) {
    return HttpClient.create()
        .host(HOST)
        .port(port)
        .option(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER);
  }

  public Endpoint<ArrowServer> server(TransportOptions options) {
    return switch (this) {
      case TCP -> ArrowTcp.server(tcpServer(), options);
      case TCP_TLS13, TCP_TLS12 ->
          ArrowTcp.server(tcpServer().secure(tls -> tls.sslContext(serverTls())), options);
      case WEBFLUX -> WebFluxWire.server(options);
      case FLIGHT -> ArrowFlight.server(httpServer(), options);
      case FLIGHT_TLS ->
          ArrowFlight.server(
              httpServer().secure(tls -> tls.sslContext(Certificates.http2Server())), options);
      case HTTP -> ArrowHttp.server(httpServer(), options);
      case HTTPS ->
          ArrowHttp.server(httpServer().secure(tls -> tls.sslContext(serverTls())), options);
      case HTTP2 -> ArrowHttp.server(httpServer().protocol(HttpProtocol.H2C), options);
      case WEBSOCKET, WEBSOCKET_SELF_CONTAINED ->
          ArrowWebSocket.server(httpServer(), messages(), options);
    };
  }

  public ArrowClient client(int port) {
    return client(
        port, TransportOptions.defaults().withCloseTimeout(Batches.PATIENCE), Certificates::client);
  }

  public ArrowClient client(int port, TransportOptions options, Supplier<SslContext> context) {
    return switch (this) {
      case TCP -> ArrowTcp.client(tcpClient(port), options);
      case TCP_TLS13, TCP_TLS12 ->
          ArrowTcp.client(tcpClient(port).secure(tls -> tls.sslContext(context.get())), options);
      case WEBFLUX -> WebFluxWire.client(port, options);
      case FLIGHT ->
          ArrowFlight.client(httpClient(port), "grpc://" + HOST + ":" + port, options)
              .flight(ONE_PART);
      case FLIGHT_TLS ->
          ArrowFlight.client(
                  httpClient(port).secure(tls -> tls.sslContext(Certificates.http2Client())),
                  "grpc+tls://" + HOST + ":" + port,
                  options)
              .flight(ONE_PART);
      case HTTP -> ArrowHttp.client(httpClient(port), "/", options);
      case HTTPS ->
          ArrowHttp.client(
              httpClient(port).secure(tls -> tls.sslContext(context.get())), "/", options);
      case HTTP2 -> ArrowHttp.client(httpClient(port).protocol(HttpProtocol.H2C), "/", options);
      case WEBSOCKET, WEBSOCKET_SELF_CONTAINED ->
          ArrowWebSocket.client(httpClient(port), "/", messages(), options);
    };
  }

  /** For more calls at once than the default pool allows. */
  public ArrowClient unpooledClient(int port, TransportOptions options) {
    HttpClient http = HttpClient.newConnection().host(HOST).port(port);
    return switch (this) {
      case HTTP -> ArrowHttp.client(http, "/", options);
      case WEBSOCKET -> ArrowWebSocket.client(http, "/", messages(), options);
      case FLIGHT ->
          ArrowFlight.client(
                  HttpClient.create(SHARED_CONNECTIONS), "grpc://" + HOST + ":" + port, options)
              .flight(ONE_PART);
      case TCP -> ArrowTcp.client(TcpClient.newConnection().host(HOST).port(port), options);
      default -> throw new UnsupportedOperationException(name());
    };
  }

  /** A download that is never read. */
  public AutoCloseable stalledDownload(int port) throws IOException {
    return this == FLIGHT
        ? unpooledClient(port, TransportOptions.defaults())
                .receive()
                .concatMap(batch -> Mono.never(), 0)
                .onErrorComplete()
                .subscribe()
            ::dispose
        : RawPeer.downloading(this, port);
  }

  private SslContext serverTls() {
    return Certificates.server(this == TCP_TLS12 ? "TLSv1.2" : "TLSv1.3");
  }

  private Messages messages() {
    return this == WEBSOCKET ? Messages.CONTINUOUS : Messages.SELF_CONTAINED;
  }
}
