package io.arrowflux.transport.flight;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowServer;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.Authenticator;
import io.arrowflux.transport.Endpoint;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.ResumableSink;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.GoAway;
import io.arrowflux.transport.flight.grpc.GrpcHeaders;
import io.arrowflux.transport.flight.grpc.ServerPings;
import io.arrowflux.transport.flight.grpc.ServerStream;
import io.arrowflux.transport.resume.ServedDownload;
import io.arrowflux.transport.resume.ServedUpload;
import io.arrowflux.transport.session.Requests;
import io.arrowflux.transport.session.Server;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * The serving end of Flight. It offers a whole {@link FlightService}, or one stream as any other
 * transport does: {@code send} answers DoGet, GetFlightInfo and GetSchema, whatever they name,
 * {@code receive} answers DoPut, and {@code exchange} DoExchange.
 *
 * @param <R> an {@link ArrowServer} to bind, or the {@code Mono<Void>} that answers one request
 */
public final class FlightServer<R> implements Endpoint<R> {
  private final Function<BiFunction<HttpServerRequest, HttpServerResponse, Mono<Void>>, R> mount;
  private final @Nullable Authenticator authenticator;

  FlightServer(
      Function<BiFunction<HttpServerRequest, HttpServerResponse, Mono<Void>>, R> mount,
      @Nullable Authenticator authenticator) {
    this.mount = mount;
    this.authenticator = authenticator;
  }

  /**
   * Returns a server that serves only the callers that the authenticator accepts. A {@link
   * FlightAuthenticator} may also accept passwords.
   */
  @Override
  public FlightServer<R> withAuthenticator(Authenticator authenticator) {
    return new FlightServer<>(mount, Objects.requireNonNull(authenticator, "authenticator"));
  }

  /** Gives each call to the service. */
  public R serve(FlightService service) {
    Objects.requireNonNull(service, "service");
    return mount.apply((request, response) -> handle(request, response, service));
  }

  @Override
  public R send(ArrowSource source) {
    Flux<FlightData> elements = FlightData.from(source);
    return serve(
        new FlightService() {
          @Override
          public Mono<FlightInfo> getFlightInfo(FlightCall call, FlightDescriptor descriptor) {
            return Mono.just(
                FlightInfo.of(descriptor, null, List.of(FlightEndpoint.of(Payload.EMPTY))));
          }

          @Override
          public Mono<Schema> getSchema(FlightCall call, FlightDescriptor descriptor) {
            return elements.take(1).mapNotNull(FlightData::schema).next();
          }

          @Override
          public Flux<FlightData> doGet(FlightCall call, Payload ticket) {
            return elements;
          }
        });
  }

  @Override
  public R sendResumable(Resumable source) {
    return send(ServedDownload.of(source));
  }

  @Override
  public R receiveResumable(ResumableSink sink) {
    return exchangeWith(ServedUpload.into(sink));
  }

  @Override
  public R receive(Function<ArrowStream, ? extends Publisher<?>> sink) {
    Objects.requireNonNull(sink, "sink");
    return serve(
        new FlightService() {
          @Override
          public Flux<Payload> doPut(
              FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
            return FlightData.read(in, stream -> Flux.from(sink.apply(stream)).then(Mono.empty()));
          }
        });
  }

  @Override
  public R exchangeWith(Function<ArrowStream, ArrowSource> reply) {
    Objects.requireNonNull(reply, "reply");
    return serve(
        new FlightService() {
          @Override
          public Flux<FlightData> doExchange(
              FlightCall call, FlightDescriptor descriptor, Flux<FlightData> in) {
            return FlightData.read(in, stream -> FlightData.from(reply.apply(stream)));
          }
        });
  }

  private Mono<Void> handle(
      HttpServerRequest request, HttpServerResponse response, FlightService service) {
    if (!(Channels.of(request) instanceof Http2StreamChannel channel)
        || !request.method().equals(HttpMethod.POST)
        || !GrpcHeaders.isGrpc(request.requestHeaders())) {
      return Requests.refuse(
          response,
          HttpResponseStatus.UNSUPPORTED_MEDIA_TYPE.code(),
          "this address serves Arrow Flight, which is gRPC over HTTP/2");
    }
    return Mono.create(
        neverEnded ->
            Channels.onLoop(
                channel,
                () -> start(request, response, channel, service, neverEnded.contextView())));
  }

  private void start(
      HttpServerRequest request,
      HttpServerResponse response,
      Http2StreamChannel channel,
      FlightService service,
      ContextView context) {
    var call =
        new FlightCall(
            new Peer(ArrowFlight.PROTOCOL, request.remoteAddress()),
            FlightHeaders.of(request.requestHeaders()));
    var stream = new ServerStream(request, response, channel, call::sendHeaders);
    Server server = Requests.serverOf(channel);
    if (server.isRefusing()) {
      GoAway.refuse(channel);
      return;
    }
    call.whenHeadersAreAdded(stream::sendHeadersSoon);
    server.admitStream(channel);
    ServerPings.watch(channel.parent(), server.options().peerTimeout());
    server.serve(
        call.peer(),
        channel,
        streams -> new ServedCall(request, stream, streams, call, service, authenticator),
        Context.of(context)
            .put(FlightCall.class, call)
            .put(Connection.class, request)
            .put(HttpServerRequest.class, request));
  }
}
