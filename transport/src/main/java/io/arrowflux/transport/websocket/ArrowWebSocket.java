package io.arrowflux.transport.websocket;

import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.HttpClients;
import io.arrowflux.transport.channel.Pulse;
import io.arrowflux.transport.session.Client;
import io.arrowflux.transport.session.Handler;
import io.arrowflux.transport.session.Requests;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakeException;
import java.util.Objects;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Arrow streams over WebSocket, on your own Reactor Netty server or client.
 *
 * <pre>{@code
 * ArrowWebSocket.server(HttpServer.create().port(8080), Messages.SELF_CONTAINED, options)
 *     .send(stream)
 *     .bindNow();
 * }</pre>
 *
 * <p>Success closes with the code 1000, and a failure with another. {@link Messages} says how this
 * end sends. Either layout is received, but both ends of an exchange must use the same.
 *
 * <p>A server refuses the pages of other sites, but for {@link
 * TransportOptions#withAllowedOrigins}.
 */
public final class ArrowWebSocket {
  private ArrowWebSocket() {}

  /** A server of continuous streams, with the default options. */
  public static Endpoint<ArrowServer> server(HttpServer server) {
    return server(server, Messages.CONTINUOUS, TransportOptions.defaults());
  }

  /** A server that accepts a WebSocket on any path. The given one must have no handler. */
  public static Endpoint<ArrowServer> server(
      HttpServer server, Messages messages, TransportOptions options) {
    Objects.requireNonNull(messages, "messages");
    return Handler.endpoint(
        handler ->
            Requests.guarded(
                WebSocketLink.PROTOCOL,
                server.handle(
                    (request, response) ->
                        Requests.isHealthProbe(request)
                            ? Requests.health(request, response)
                            : upgrade(request, response, messages, handler)),
                options));
  }

  /**
   * Answers one request of a server with routes of your own, under the options of {@code
   * ArrowHttp.guarded}, or else the default ones.
   */
  public static Endpoint<Mono<Void>> respond(
      HttpServerRequest request, HttpServerResponse response, Messages messages) {
    Objects.requireNonNull(messages, "messages");
    return Handler.endpoint(handler -> upgrade(request, response, messages, handler));
  }

  /** A client of continuous streams, with the default options. */
  public static ArrowClient client(HttpClient client, String uri) {
    return client(client, uri, Messages.CONTINUOUS, TransportOptions.defaults());
  }

  /** A client that opens a WebSocket for each call. The URI may be relative to the base URL. */
  public static ArrowClient client(
      HttpClient client, String uri, Messages messages, TransportOptions options) {
    Objects.requireNonNull(messages, "messages");
    HttpClient http = Origins.asNoBrowser(HttpClients.tolerant(client));
    return new Client(
        WebSocketLink.PROTOCOL,
        options,
        (verb, headers) ->
            Pulse.answeredWithin(
                    options.peerTimeout(),
                    HttpClients.dial(
                        HttpClients.withHeaders(http, headers),
                        each -> each.websocket().uri(uri).connect()))
                .onErrorMap(WebSocketClientHandshakeException.class, ArrowWebSocket::refusal)
                .map(
                    connection ->
                        new WebSocketLink(connection.channel(), verb, messages, options)));
  }

  private static Mono<Void> upgrade(
      HttpServerRequest request, HttpServerResponse response, Messages messages, Handler handler) {
    if (!request.requestHeaders().contains(HttpHeaderNames.SEC_WEBSOCKET_VERSION)) {
      return Requests.refuse(
          response.header(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET),
          HttpResponseStatus.UPGRADE_REQUIRED.code(),
          "this address serves a WebSocket");
    }
    if (!Origins.allow(request, Requests.optionsOf(request).allowedOrigins())) {
      return Requests.refuse(
          response,
          HttpResponseStatus.FORBIDDEN.code(),
          "pages of another origin may not open this WebSocket; the option is allowedOrigins");
    }
    return Requests.ifAdmitted(
        WebSocketLink.PROTOCOL,
        request,
        response,
        handler,
        call -> serve(request, response, messages, handler, call));
  }

  private static Mono<Void> serve(
      HttpServerRequest request,
      HttpServerResponse response,
      Messages messages,
      Handler handler,
      IncomingCall call) {
    return response.sendWebsocket(
        (in, out) ->
            Mono.<Void>create(
                sink ->
                    in.withConnection(
                        connection ->
                            Requests.serve(
                                request,
                                connection,
                                handler,
                                Mono.just(call),
                                sink,
                                options ->
                                    new WebSocketLink(
                                        connection.channel(),
                                        handler.verb(),
                                        messages,
                                        options)))));
  }

  private static Throwable refusal(WebSocketClientHandshakeException error) {
    // Status 101 here means that the response was cut off before its headers were complete.
    if (error.response() == null
        || error.response().status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
      return Channels.lost(error);
    }
    HttpResponseStatus status = error.response().status();
    return new TransportException(
        status.code(), "the server answered " + status + " in place of a WebSocket");
  }
}
