package io.arrowflux.transport.flight;

import io.arrowflux.flux.FirstSignal;
import io.arrowflux.transport.Authenticator;
import io.arrowflux.transport.IncomingCall;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.ChunkWriter;
import io.arrowflux.transport.channel.SourceProgress;
import io.arrowflux.transport.flight.grpc.GrpcFramer;
import io.arrowflux.transport.flight.grpc.GrpcHeaders;
import io.arrowflux.transport.flight.grpc.ServerStream;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.session.Call;
import io.arrowflux.transport.session.Headers;
import io.arrowflux.transport.session.Requests;
import io.arrowflux.transport.signal.Fatal;
import io.arrowflux.transport.signal.FirstItem;
import io.arrowflux.transport.signal.Interruption;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServerRequest;

/** Takes one call from its request, through a service's method, to its status. */
final class ServedCall implements Call<Void> {
  private static final int OK = 0;

  private final HttpServerRequest request;
  private final ServerStream stream;
  private final GuardedCall streams;
  private final FlightCall call;
  private final FlightService service;
  private final @Nullable Authenticator authenticator;

  ServedCall(
      HttpServerRequest request,
      ServerStream stream,
      GuardedCall streams,
      FlightCall call,
      FlightService service,
      @Nullable Authenticator authenticator) {
    this.request = request;
    this.stream = stream;
    this.streams = streams;
    this.call = call;
    this.service = service;
    this.authenticator = authenticator;
  }

  @Override
  public Publisher<Void> run() {
    if (GrpcHeaders.sizeOf(request.requestHeaders()) > GrpcHeaders.MOST_REQUEST_BYTES) {
      throw FlightStatus.RESOURCE_EXHAUSTED.because(
          "the headers have more than " + GrpcHeaders.MOST_REQUEST_BYTES + " bytes");
    } else if (Health.isAt(request.uri())) {
      return reply(
          request(
              message -> message,
              asked -> Health.answer(request.uri(), asked, Requests.serverOf(stream.channel()))),
          message -> message);
    }
    Mono<Void> allowed =
        authenticator == null ? Mono.empty() : Authorization.check(call, authenticator);
    return Interruption.of(allowed.thenMany(Flux.defer(this::admitted)), deadline());
  }

  private Flux<Void> admitted() {
    var incoming =
        new IncomingCall(
            call.peer(), call.user(), Map.copyOf(Headers.of(request.requestHeaders())));
    return streams
        .options()
        .observer()
        .onServer(call.peer(), incoming.headers(), Fatal.defer(this::dispatch))
        .contextWrite(context -> context.put(IncomingCall.class, incoming));
  }

  @Override
  public Mono<Void> finish() {
    return end(OK, "");
  }

  @Override
  public Mono<Void> fail(Throwable error) {
    if (error instanceof FlightException failure && failure.isMeantForPeer()) {
      return end(failure.code().code(), failure.description());
    }
    Verdict verdict = streams.verdictOn(error);
    return end(FlightStatus.of(verdict).code(), verdict.text());
  }

  @Override
  public void abort() {
    Channels.onLoop(stream.channel(), () -> Channels.reset(stream.channel()));
  }

  private Publisher<Void> dispatch() {
    if (!GrpcHeaders.hasKnownEncoding(request.requestHeaders())) {
      throw FlightStatus.UNIMPLEMENTED.because("the only compression of messages here is gzip");
    }
    Method method =
        Method.at(request.uri())
            .orElseThrow(() -> FlightStatus.UNIMPLEMENTED.because("Flight has no such call"));
    return switch (method) {
      case HANDSHAKE -> handshake();
      case LIST_FLIGHTS ->
          reply(
              request(FlightProto::readOnly, criteria -> service.listFlights(call, criteria)),
              FlightProto::write);
      case GET_FLIGHT_INFO -> reply(about(service::getFlightInfo), FlightProto::write);
      case POLL_FLIGHT_INFO -> reply(about(service::pollFlightInfo), FlightProto::write);
      case GET_SCHEMA -> reply(about(service::getSchema), FlightProto::write);
      case DO_GET ->
          request(FlightProto::readOnly, ticket -> send(method, service.doGet(call, ticket)));
      case DO_PUT -> receive((descriptor, in) -> acknowledge(service.doPut(call, descriptor, in)));
      case DO_EXCHANGE ->
          receive((descriptor, in) -> send(method, service.doExchange(call, descriptor, in)));
      case DO_ACTION -> reply(request(FlightProto::readAction, this::act), FlightProto::write);
      case LIST_ACTIONS ->
          reply(
              request(message -> message, nothing -> service.listActions(call)),
              FlightProto::write);
    };
  }

  /**
   * Runs an action. Clients send CancelFlightInfo on their own, so a service that lacks it answers
   * "not cancellable" instead of failing.
   */
  private Flux<Payload> act(FlightProto.Action action) {
    if (action.type().equals("CreatePreparedStatement")) {
      Authorization.offerAsCookie(call);
    }
    return service
        .doAction(call, action.type(), action.body())
        .onErrorResume(
            error ->
                action.type().equals(StandardActions.CANCEL)
                    && FlightException.has(error, FlightStatus.UNIMPLEMENTED),
            error -> Mono.just(StandardActions.NOT_CANCELLABLE));
  }

  /**
   * A handshake that only exchanges a password for a token is already done by authentication, and
   * does not reach the service.
   */
  private Mono<Void> handshake() {
    if (authenticator != null && Authorization.hasPassword(call.headers())) {
      return messages().then();
    }
    Flux<Payload> in =
        watched(
            messages()
                .map(message -> FlightProto.readPayload(message, FlightProto.HANDSHAKE_PAYLOAD)));
    return reply(
        service
            .handshake(call, in)
            .onErrorResume(
                error ->
                    authenticator != null && FlightException.has(error, FlightStatus.UNIMPLEMENTED),
                error -> Mono.fromRunnable(() -> Authorization.confirm(call))),
        payload -> FlightProto.write(FlightProto.HANDSHAKE_PAYLOAD, payload));
  }

  private <T> Flux<T> about(BiFunction<FlightCall, FlightDescriptor, Mono<T>> method) {
    return request(FlightProto::readDescriptor, descriptor -> method.apply(call, descriptor))
        .switchIfEmpty(Mono.error(() -> FlightStatus.NOT_FOUND.because("there is no such flight")));
  }

  private <A, T> Flux<T> request(Function<ByteBuffer, A> read, Function<A, Publisher<T>> method) {
    return PlainMessages.one(messages())
        .map(read)
        .doOnError(streams::blameInput)
        .flatMapMany(Fatal.guarded(method));
  }

  private Flux<ByteBuffer> messages() {
    return watched(PlainMessages.read(stream.input(streams), streams));
  }

  private Flux<Void> receive(BiFunction<FlightDescriptor, Flux<FlightData>, Mono<Void>> method) {
    Mono<Void> noDescriptor =
        Mono.error(
            () -> FlightStatus.INVALID_ARGUMENT.because("the first message has no descriptor"));
    return FirstItem.andRest(
        watched(streams.everything(new Input(stream.input(streams), DataReader::framer)))
            .switchIfEmpty(noDescriptor.then(Mono.empty())),
        (first, rest) -> {
          if (first instanceof FlightDescriptor descriptor) {
            streams.gotSchema();
            return method.apply(descriptor, DataReader.elementsOf(rest));
          }
          return noDescriptor;
        });
  }

  /**
   * Starts to write only at the first result. Until then, the sink learns of a lost peer from its
   * input, after the valid batches.
   */
  private Mono<Void> acknowledge(Flux<Payload> results) {
    return FirstSignal.switchOn(
            results, (first, all) -> first.hasValue() ? reply(all, FlightProto::write) : all.then())
        .then();
  }

  private <T> Mono<Void> reply(Flux<T> items, Function<T, ByteBuffer> write) {
    return written(items, watched -> watched.map(write).map(GrpcFramer::frame));
  }

  private Mono<Void> send(Method method, Flux<FlightData> elements) {
    return written(
        elements,
        watched ->
            DataWriter.encode(
                method,
                null,
                watched,
                streams,
                () -> call.encoding(streams.options().encoding()),
                !request
                    .requestHeaders()
                    .get(HttpHeaderNames.USER_AGENT, "")
                    .startsWith(GrpcHeaders.OUR_CLIENT)));
  }

  private <T> Mono<Void> written(Flux<T> items, Function<Flux<T>, Flux<ByteBuffer>> encode) {
    var progress = new SourceProgress();
    return ChunkWriter.write(
            encode.apply(progress.watch(Fatal.asSignal(items))), stream, progress, streams.claim())
        .onErrorMap(ChunkWriter.WriteFailure.class, failure -> Channels.lost(failure.getCause()));
  }

  private <T> Flux<T> watched(Flux<T> input) {
    return input.doOnError(streams::blameInput);
  }

  private Mono<Void> deadline() {
    return Mono.fromSupplier(() -> GrpcHeaders.timeoutOf(request.requestHeaders()))
        .doOnError(streams::blameInput)
        .flatMap(
            timeout ->
                Interruption.after(
                        timeout,
                        Flux.never(),
                        () -> FlightStatus.DEADLINE_EXCEEDED.because("the call's time is up"))
                    .then());
  }

  private Mono<Void> end(int status, String message) {
    return stream.end(status, message, call::sendTrailers, streams.options().stallTimeout());
  }
}
