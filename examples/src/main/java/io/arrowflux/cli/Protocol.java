package io.arrowflux.cli;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.TcpServer;

/** What {@code serve} speaks. */
enum Protocol {
  TCP,
  HTTP,
  WS;

  Endpoint<ArrowServer> server(String host, int port, TransportOptions options) {
    return switch (this) {
      case TCP -> ArrowTcp.server(TcpServer.create().host(host).port(port), options);
      case HTTP -> ArrowHttp.server(HttpServer.create().host(host).port(port), options);
      case WS ->
          ArrowWebSocket.server(
              HttpServer.create().host(host).port(port), Messages.CONTINUOUS, options);
    };
  }
}
