package io.arrowflux.transport.session;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AttributeKey;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.util.context.Context;

/** What HTTP and WebSocket servers share: each request is served under its binding's limits. */
public final class Requests {
  private static final AttributeKey<Server> SERVER = AttributeKey.valueOf(Server.class, "binding");

  /** For requests to servers that were bound without us. */
  private static final Server WITH_DEFAULTS = new Server("http", TransportOptions.defaults());

  private Requests() {}

  /** Puts guards around a server that has its handler. Shutdown waits for all of its requests. */
  public static ArrowServer guarded(String protocol, HttpServer server, TransportOptions options) {
    return Server.of(
        protocol,
        server,
        options,
        (http, running) ->
            http.childAttr(SERVER, running)
                .doOnConnection(request -> running.waitFor(request.onTerminate())));
  }

  public static void serve(
      HttpServerRequest request,
      Connection connection,
      Handler handler,
      MonoSink<Void> subscriber,
      Function<TransportOptions, Link> link) {
    Server server = serverOf(connection.channel());
    server.serve(
        link.apply(server.options()),
        handler,
        Context.of(subscriber.contextView())
            .put(Connection.class, connection)
            .put(HttpServerRequest.class, request));
  }

  public static TransportOptions optionsOf(HttpServerRequest request) {
    return serverOf(Channels.of(request)).options();
  }

  /** Answers with an error status and a line of text. */
  public static Mono<Void> refuse(HttpServerResponse response, int status, String text) {
    return response
        .status(status)
        .header(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
        .header("X-Content-Type-Options", "nosniff")
        .sendString(Mono.just(text + "\n"), StandardCharsets.UTF_8)
        .then();
  }

  /** An HTTP/2 stream is a child of its connection's channel. */
  public static Server serverOf(@Nullable Channel channel) {
    if (channel == null) {
      return WITH_DEFAULTS;
    }
    Server server = channel.attr(SERVER).get();
    return server == null ? serverOf(channel.parent()) : server;
  }
}
