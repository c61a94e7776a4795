package io.arrowflux.transport.http;

import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.media.MediaTypes;
import io.arrowflux.transport.session.Client;
import io.arrowflux.transport.session.Handler;
import io.arrowflux.transport.session.Requests;
import io.arrowflux.transport.session.Verb;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Arrow streams over HTTP, on your own Reactor Netty server or client.
 *
 * <pre>{@code
 * ArrowHttp.server(HttpServer.create().port(8080)).send(stream).bindNow();
 * Flux<RecordBatch> batches = ArrowHttp.client(HttpClient.create(), url).receive();
 * }</pre>
 *
 * <p>A download is a GET, whose format and compression follow the Accept header. An upload or an
 * exchange is a POST. A server's failure is an error status until the first byte is out, and aborts
 * the response after that.
 */
public final class ArrowHttp {
  /** The media type of the streaming format. */
  public static final String STREAM_TYPE = MediaTypes.STREAM;

  /** The media type of the file format. */
  public static final String FILE_TYPE = MediaTypes.FILE;

  static final String PROTOCOL = "http";

  private ArrowHttp() {}

  /** A server with the default options. */
  public static Endpoint<ArrowServer> server(HttpServer server) {
    return server(server, TransportOptions.defaults());
  }

  /**
   * A server that answers on any path: GET and HEAD if it sends, and POST and PUT otherwise. The
   * given {@code HttpServer} must have no handler.
   */
  public static Endpoint<ArrowServer> server(HttpServer server, TransportOptions options) {
    return Handler.endpoint(
        handler ->
            guarded(
                server.handle((request, response) -> serveIfAllowed(request, response, handler)),
                options));
  }

  /**
   * Puts the connection limit and graceful shutdown around a server that has routes of your own,
   * and gives these options to each {@link #respond} in them.
   */
  public static ArrowServer guarded(HttpServer server, TransportOptions options) {
    return Requests.guarded(PROTOCOL, server, options);
  }

  /**
   * Answers one request of a server with routes of your own, under the options of {@link #guarded},
   * or else the default ones.
   */
  public static Endpoint<Mono<Void>> respond(
      HttpServerRequest request, HttpServerResponse response) {
    return Handler.endpoint(handler -> serve(request, response, handler));
  }

  /**
   * Answers a health probe among routes of your own: 200 while the server runs, and 503 while it
   * shuts down.
   */
  public static Mono<Void> health(HttpServerRequest request, HttpServerResponse response) {
    return Requests.health(request, response);
  }

  /** A client with the default options. */
  public static ArrowClient client(HttpClient client, String uri) {
    return client(client, uri, TransportOptions.defaults());
  }

  /**
   * A client that makes a request for each call. The URI may be relative to the base URL. A stream
   * that is read to its end leaves its connection in the pool.
   */
  public static ArrowClient client(HttpClient client, String uri, TransportOptions options) {
    return new Client(PROTOCOL, options, new Dialer(client, uri, null, options)::dial);
  }

  /**
   * A client that receives by POSTing a body, as databases want their queries. The body's
   * Content-Type, if it needs one, is a header of the given client. It cannot send streams.
   */
  public static ArrowClient query(
      HttpClient client, String uri, byte[] body, TransportOptions options) {
    return new Client(PROTOCOL, options, new Dialer(client, uri, body.clone(), options)::dial);
  }

  private static Mono<Void> serveIfAllowed(
      HttpServerRequest request, HttpServerResponse response, Handler handler) {
    if (Requests.isHealthProbe(request)) {
      return health(request, response);
    }
    List<String> methods =
        handler.verb() == Verb.SEND ? List.of("GET", "HEAD") : List.of("POST", "PUT");
    if (methods.contains(request.method().name())) {
      return serve(request, response, handler);
    }
    String allowed = String.join(", ", methods);
    return Requests.refuse(
        response.header(HttpHeaderNames.ALLOW, allowed),
        HttpResponseStatus.METHOD_NOT_ALLOWED.code(),
        "this address takes " + allowed);
  }

  private static Mono<Void> serve(
      HttpServerRequest request, HttpServerResponse response, Handler handler) {
    List<String> accept = request.requestHeaders().getAll(HttpHeaderNames.ACCEPT);
    EncodeOptions encoding = MediaTypes.negotiate(accept, Requests.optionsOf(request).encoding());
    String type = encoding.format() == Format.FILE ? FILE_TYPE : STREAM_TYPE;
    if (handler.verb() != Verb.RECEIVE && MediaTypes.refuses(accept, type)) {
      return Mono.defer(
          () ->
              Requests.refuse(
                  response.addHeader(HttpHeaderNames.VARY, "Accept"),
                  HttpResponseStatus.NOT_ACCEPTABLE.code(),
                  "this address serves " + type));
    }
    if (handler.resumes()) { // a cache must not answer one position with another's rows
      response.header(HttpHeaderNames.CACHE_CONTROL, "no-store");
    }
    if (request.method().equals(HttpMethod.HEAD)) {
      // Do not run the source for HEAD: Netty would discard the body without any backpressure.
      return Requests.ifAdmitted(
          PROTOCOL,
          request,
          response,
          handler,
          call -> ResponseLink.sendHeaders(response, encoding).then());
    }
    return Mono.create(
        handled ->
            request.withConnection(
                connection ->
                    Requests.serve(
                        request,
                        connection,
                        handler,
                        Requests.admit(PROTOCOL, request, handler),
                        handled,
                        options ->
                            new ResponseLink(
                                request,
                                response,
                                connection.channel(),
                                handler.verb(),
                                options.withEncoding(encoding),
                                handled))));
  }
}
