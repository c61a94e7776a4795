package io.arrowflux.cli;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.flight.ArrowFlight;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import java.util.OptionalInt;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpServer;

/** What {@code serve} and {@code echo} speak. */
enum Protocol {
  TCP,
  HTTP,
  WS,
  FLIGHT;

  Endpoint<ArrowServer> server(
      String host, int port, OptionalInt chunkSize, TransportOptions options) {
    var cutter = ChunkCutter.installer(chunkSize);
    HttpServer http = HttpServer.create().host(host).port(port).doOnChannelInit(cutter);
    return switch (this) {
      case TCP ->
          ArrowTcp.server(
              TcpServer.create().host(host).port(port).doOnChannelInit(cutter), options);
      case HTTP -> ArrowHttp.server(http, options);
      case WS -> ArrowWebSocket.server(http, Messages.CONTINUOUS, options);
      case FLIGHT -> ArrowFlight.server(http, options);
    };
  }
}
