package io.arrowflux.transport.flight;

import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The calling end of Flight. Each subscription makes its own call, and cancelling it cancels that
 * call. It keeps the cookies and the renewed tokens that its servers send. A copy with other
 * headers or credentials starts without them.
 *
 * <p>A status, a lost connection and a timeout are a {@link FlightException}, bad data is an {@link
 * io.arrowflux.error.ArrowException}, and a source that fails has its own error.
 */
public final class FlightClient {
  private final Caller caller;

  FlightClient(Caller caller) {
    this.caller = caller;
  }

  /** Returns a client that also sends these headers on each call. */
  public FlightClient withHeaders(FlightHeaders headers) {
    return with(
        caller.options.withHeaders(
            caller.options.headers().and(headers),
            headers.get(Authorization.NAME).isPresent()
                ? new ClientState(null)
                : caller.options.state().fresh()));
  }

  /** Returns a client that sends this bearer token in place of any other credentials. */
  public FlightClient withToken(String token) {
    return authorized(Authorization.bearer(token));
  }

  /**
   * Returns a client that gets its tokens from this Mono. The Mono is subscribed to before the
   * first call, and again when a server refuses the token as UNAUTHENTICATED. The refused call is
   * then repeated, unless it is an upload.
   */
  public FlightClient withTokens(Mono<String> tokens) {
    return with(
        caller.options.withHeaders(
            caller.options.headers(), new ClientState(Objects.requireNonNull(tokens, "tokens"))));
  }

  /**
   * Exchanges a name and a password for a token in a handshake, and emits a client that uses the
   * token. That client logs in again when the token expires.
   */
  public Mono<FlightClient> logIn(String user, String password) {
    FlightHeaders basic =
        caller.options.headers().replacing(Authorization.NAME, Authorization.basic(user, password));
    return Mono.defer(
        () -> {
          var state = new AtomicReference<ClientState>();
          Consumer<FlightHeaders> keep =
              headers -> Objects.requireNonNull(state.get()).note(headers, caller.location);
          // The handshake leaves its token and cookies in the state. Some servers give none, and
          // want the password each time.
          Mono<String> handshake =
              Mono.defer(
                  () ->
                      with(caller
                              .options
                              .withHeaders(basic, new ClientState(null))
                              .listening(keep, keep))
                          .caller
                          .messages(Method.HANDSHAKE, Caller.Request.of(FlightProto.NOTHING))
                          .then(
                              Mono.fromSupplier(
                                  () ->
                                      Objects.requireNonNull(state.get())
                                          .takeRenewed(caller.location))));
          var own = new ClientState(handshake);
          state.set(own);
          return own.ready()
              .then(
                  Mono.fromSupplier(
                      () -> {
                        String token = own.tokenFor(caller.location);
                        return with(
                            caller.options.withHeaders(
                                token == null
                                    ? basic
                                    : basic.replacing(
                                        Authorization.NAME, Authorization.bearer(token)),
                                own));
                      }));
        });
  }

  /**
   * Returns a client for long queries. It polls for a flight's info, and reads the endpoints as
   * they become ready.
   */
  public FlightClient withPolling() {
    return with(caller.options.polling());
  }

  /**
   * Returns a client whose calls fail after this time, at both ends. By default there is no
   * timeout.
   */
  public FlightClient withTimeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("timeout must be positive, not " + timeout);
    }
    return with(caller.options.withTimeout(timeout));
  }

  /**
   * Returns a client that also sends its headers to these locations when a flight has endpoints
   * there. Apart from these and the client's own, no location gets headers, and so none gets
   * credentials.
   */
  public FlightClient withTrustedLocations(String... locations) {
    return with(caller.options.trusting(Stream.of(locations).map(Location::of)));
  }

  /**
   * Returns a client that passes each response's headers and trailers to these listeners, on an
   * event loop.
   */
  public FlightClient withListeners(
      Consumer<FlightHeaders> onHeaders, Consumer<FlightHeaders> onTrailers) {
    return with(caller.options.listening(onHeaders, onTrailers));
  }

  /**
   * A flight, with the verbs of every transport. {@code receive} asks for its info and then fetches
   * all its endpoints, {@code send} is DoPut, and {@code exchange} is DoExchange.
   */
  public ArrowClient flight(FlightDescriptor descriptor) {
    return new WholeFlight(caller, descriptor, null);
  }

  /** Like {@link #flight(FlightDescriptor)}, for a flight whose info is already known. */
  public ArrowClient flight(FlightInfo info) {
    return new WholeFlight(caller, info.descriptor(), info);
  }

  /** The server as a Flight SQL database. */
  public FlightSqlClient sql() {
    return new FlightSqlClient(this, Payload.EMPTY);
  }

  /** The flights that meet the criteria; all, if those are empty. */
  public Flux<FlightInfo> listFlights(Payload criteria) {
    return ask(Method.LIST_FLIGHTS, FlightProto.write(criteria)).map(FlightProto::readInfo);
  }

  /** Where a flight's parts are. */
  public Mono<FlightInfo> getFlightInfo(FlightDescriptor descriptor) {
    return about(Method.GET_FLIGHT_INFO, descriptor).map(FlightProto::readInfo);
  }

  /** Starts a long query, or asks how far it has come. */
  public Mono<PollInfo> pollFlightInfo(FlightDescriptor descriptor) {
    return about(Method.POLL_FLIGHT_INFO, descriptor).map(FlightProto::readPoll);
  }

  /** A flight's schema. */
  public Mono<Schema> getSchema(FlightDescriptor descriptor) {
    return about(Method.GET_SCHEMA, descriptor)
        .mapNotNull(message -> FlightProto.readSchema(message, FlightProto.ONLY))
        .switchIfEmpty(Mono.error(FlightData::noSchema));
  }

  /** The part of a flight that a ticket stands for. */
  public Flux<FlightData> doGet(Payload ticket) {
    Flux<FlightData> elements =
        caller.data(Method.DO_GET, Caller.Request.of(FlightProto.write(ticket)));
    return Flux.defer(
        () -> {
          var gotSchema = new AtomicBoolean();
          return elements
              .doOnNext(
                  element -> gotSchema.setPlain(gotSchema.getPlain() || element.schema() != null))
              .concatWith(
                  Mono.defer(
                      () -> gotSchema.get() ? Mono.empty() : Mono.error(FlightData.noSchema())));
        });
  }

  /** Uploads, and gives the server's results. Completes when the server has reported success. */
  public Flux<Payload> doPut(FlightDescriptor descriptor, Publisher<FlightData> elements) {
    return caller
        .messages(Method.DO_PUT, Caller.Request.of(Method.DO_PUT, descriptor, elements))
        .map(FlightProto::readOnly);
  }

  /** Sends and receives at once, until the server ends the call. */
  public Flux<FlightData> doExchange(FlightDescriptor descriptor, Publisher<FlightData> elements) {
    return caller.data(
        Method.DO_EXCHANGE, Caller.Request.of(Method.DO_EXCHANGE, descriptor, elements));
  }

  /** Has the server do something of its own. */
  public Flux<Payload> doAction(String type, Payload body) {
    return ask(Method.DO_ACTION, FlightProto.writeAction(type, body)).map(FlightProto::readOnly);
  }

  /** The actions on offer. */
  public Flux<ActionType> listActions() {
    return ask(Method.LIST_ACTIONS, FlightProto.NOTHING).map(FlightProto::readActionType);
  }

  /** A handshake of the server's own kind. For a password, see {@link #logIn}. */
  public Flux<Payload> handshake(Publisher<Payload> payloads) {
    Flux<ByteBuffer> messages =
        Flux.from(payloads)
            .map(payload -> FlightProto.write(FlightProto.HANDSHAKE_PAYLOAD, payload));
    return caller
        .messages(Method.HANDSHAKE, Caller.Request.of(messages))
        .map(message -> FlightProto.readPayload(message, FlightProto.HANDSHAKE_PAYLOAD));
  }

  private Mono<ByteBuffer> about(Method method, FlightDescriptor descriptor) {
    return PlainMessages.one(ask(method, FlightProto.write(descriptor)));
  }

  private Flux<ByteBuffer> ask(Method method, ByteBuffer request) {
    return caller.messages(method, Caller.Request.of(request));
  }

  private FlightClient authorized(String value) {
    return with(
        caller.options.withHeaders(
            caller.options.headers().replacing(Authorization.NAME, value), new ClientState(null)));
  }

  private FlightClient with(CallOptions options) {
    return new FlightClient(caller.with(options));
  }
}
