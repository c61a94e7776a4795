package io.arrowflux.transport.session;

import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.resume.ResumeProtocol;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.AttributeKey;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** The default limits, for requests to a server that was not bound through {@link #guarded}. */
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
      Mono<IncomingCall> admitted,
      MonoSink<Void> subscriber,
      Function<TransportOptions, Link> link) {
    Server server = serverOf(connection.channel());
    server.serve(
        link.apply(server.options()),
        handler,
        admitted,
        Context.of(subscriber.contextView())
            .put(Connection.class, connection)
            .put(HttpServerRequest.class, request));
  }

  /**
   * Finds out who makes a request. A browser can give a WebSocket no headers, so its token may be
   * the query's {@code access_token}. A position may be in the query on any request.
   */
  public static Mono<IncomingCall> admit(
      String protocol, HttpServerRequest request, Handler handler) {
    return Mono.defer(
            () -> {
              Map<String, String> headers = Headers.of(request.requestHeaders());
              if (handler.resumes()) {
                parameter(request, "position")
                    .ifPresent(
                        position -> headers.putIfAbsent(ResumeProtocol.POSITION_HEADER, position));
              }
              if (handler.authenticates()
                  && request.requestHeaders().contains(HttpHeaderNames.SEC_WEBSOCKET_VERSION)) {
                parameter(request, "access_token")
                    .ifPresent(
                        token -> headers.putIfAbsent(Headers.AUTHORIZATION, Headers.bearer(token)));
              }
              return handler.admit(new Peer(protocol, request.remoteAddress()), headers);
            })
        .contextWrite(
            context ->
                context.put(Connection.class, request).put(HttpServerRequest.class, request));
  }

  /**
   * Authenticates a request before any call is started for it. Runs {@code answer} if the caller is
   * admitted, and responds with an error status otherwise.
   */
  public static Mono<Void> ifAdmitted(
      String protocol,
      HttpServerRequest request,
      HttpServerResponse response,
      Handler handler,
      Function<IncomingCall, Mono<Void>> answer) {
    return admit(protocol, request, handler)
        .onErrorResume(
            error -> {
              serverOf(Channels.of(request))
                  .report(new Peer(protocol, request.remoteAddress()), error);
              Verdict verdict = Verdict.on(error, false, false);
              return refuse(response, verdict.httpStatus(), verdict.text()).then(Mono.empty());
            })
        .flatMap(answer);
  }

  public static boolean isHealthProbe(HttpServerRequest request) {
    return optionsOf(request)
        .healthPath()
        .filter(request.uri().split("\\?", 2)[0]::equals)
        .isPresent();
  }

  public static Mono<Void> health(HttpServerRequest request, HttpServerResponse response) {
    return Mono.defer(
        () -> {
          response.header(HttpHeaderNames.CACHE_CONTROL, "no-store");
          return serverOf(Channels.of(request)).isShuttingDown()
              ? refuse(response, HttpResponseStatus.SERVICE_UNAVAILABLE.code(), "shutting down")
              : answerInWords(response, HttpResponseStatus.OK.code(), "serving");
        });
  }

  private static Optional<String> parameter(HttpServerRequest request, String name) {
    try {
      return new QueryStringDecoder(request.uri())
          .parameters().getOrDefault(name, List.of()).stream().findFirst();
    } catch (IllegalArgumentException e) {
      throw Refusal.NOT_FOUND.because("the address has a % that is no escape");
    }
  }

  public static TransportOptions optionsOf(HttpServerRequest request) {
    return serverOf(Channels.of(request)).options();
  }

  /** Answers with an error status and a line of text. */
  public static Mono<Void> refuse(HttpServerResponse response, int status, String text) {
    if (status == Refusal.UNAUTHENTICATED.httpStatus()) {
      response.header(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer");
    }
    return answerInWords(response, status, text);
  }

  private static Mono<Void> answerInWords(HttpServerResponse response, int status, String text) {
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
