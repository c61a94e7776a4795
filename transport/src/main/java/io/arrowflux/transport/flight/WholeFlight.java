package io.arrowflux.transport.flight;

import io.arrowflux.ArrowStream;
import io.arrowflux.error.ArrowException;
import io.arrowflux.flux.FirstSignal;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Assembler;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowSource;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.ResumingClient;
import io.arrowflux.transport.resume.ResumeProtocol;
import io.arrowflux.transport.resume.Resuming;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One flight as an {@link ArrowClient}. It fetches each endpoint from where that says it is. */
final class WholeFlight implements ArrowClient {
  private static final int ENDPOINTS_AT_ONCE = 4;

  /** A server should hold its answer until something changes, but some do not. */
  private static final Duration BETWEEN_POLLS = Duration.ofMillis(50);

  private final Caller caller;
  private final FlightDescriptor descriptor;
  private final @Nullable FlightInfo known;

  /** Without the info, each download asks for it, and cancels the flight if it leaves early. */
  WholeFlight(Caller caller, FlightDescriptor descriptor, @Nullable FlightInfo known) {
    this.caller = caller;
    this.descriptor = descriptor;
    this.known = known;
  }

  @Override
  public ArrowClient withHeader(String name, String value) {
    FlightHeaders headers =
        caller.options.headers().replacing(name.toLowerCase(Locale.ROOT), value);
    boolean otherUser = name.equalsIgnoreCase(Authorization.NAME);
    return new WholeFlight(
        caller.with(
            caller.options.withHeaders(
                headers, otherUser ? new ClientState(null) : caller.options.state())),
        descriptor,
        known);
  }

  @Override
  public ResumingClient resuming(ResumeOptions options) {
    return new Resuming(
        this,
        options,
        caller.transport().peerTimeout(),
        failure -> failure instanceof FlightException status ? status.code().httpStatus() : 0);
  }

  @Override
  public Mono<Void> send(ArrowSource source) {
    return new FlightClient(caller).doPut(descriptor, FlightData.from(source)).then();
  }

  @Override
  public <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope) {
    return FlightData.read(
        download(
            (endpoint, there) -> new FlightClient(there).doGet(endpoint.ticket()),
            !caller.reusesMemory(),
            info ->
                Mono.just(FlightData.of(Objects.requireNonNullElse(info.schema(), Schema.of())))),
        scope);
  }

  /** The streams of the endpoints, one after the other. */
  @Override
  public Flux<Frame> receiveFrames() {
    return download(
        (endpoint, there) ->
            ended(
                there.frames(
                    Method.DO_GET, Caller.Request.of(FlightProto.write(endpoint.ticket())))),
        false,
        info -> Mono.empty());
  }

  @Override
  public <T> Flux<T> exchange(
      ArrowSource request, Function<ArrowStream, ? extends Publisher<T>> scope) {
    return FlightData.read(
        new FlightClient(caller).doExchange(descriptor, FlightData.from(request)), scope);
  }

  /** In Flight, a status of success stands for the end marker. */
  private static Flux<Frame> ended(Flux<Frame> frames) {
    var last = new AtomicReference<@Nullable Frame>();
    return frames
        .doOnNext(last::set)
        .concatWith(Mono.fromSupplier(last::get).map(Assembler::endAfter));
  }

  /** Polling goes on while endpoints are read, since the query would expire otherwise. */
  private <T> Flux<T> download(
      BiFunction<FlightEndpoint, Caller, Flux<T>> get,
      boolean mayOverlap,
      Function<FlightInfo, Mono<T>> ifNone) {
    var client = new FlightClient(caller);
    return Flux.using(
        () -> new WaitingEndpoints(client),
        waiting -> {
          var latest = new AtomicReference<@Nullable FlightInfo>();
          var askedForPosition = new AtomicBoolean();
          Function<Integer, Flux<T>> next =
              any -> {
                FlightEndpoint endpoint = waiting.take();
                Caller asking = callerFor(Objects.requireNonNull(latest.get()), askedForPosition);
                return fetch(asking, endpoint, there -> get.apply(endpoint, there));
              };
          return infos(client)
              .doOnNext(latest::set)
              .map(waiting::add)
              .filter(count -> count > 0)
              .onBackpressureBuffer()
              .concatMap(
                  count -> {
                    Flux<Integer> each = Flux.range(0, count);
                    return mayOverlap
                            && count > 1
                            && !Objects.requireNonNull(latest.get()).ordered()
                        ? each.flatMap(next, ENDPOINTS_AT_ONCE, 1)
                        : each.concatMap(next, 0);
                  },
                  0)
              .switchIfEmpty(Mono.fromSupplier(latest::get).flatMap(ifNone))
              .doOnCancel(
                  () ->
                      Optional.ofNullable(known == null ? latest.get() : null)
                          .ifPresent(info -> StandardActions.cancel(client, info)));
        },
        WaitingEndpoints::dispose);
  }

  /**
   * The flight's infos, each with all endpoints of the previous one. A server may offer only one of
   * GetFlightInfo and PollFlightInfo.
   */
  private Flux<FlightInfo> infos(FlightClient client) {
    if (known != null) {
      return Flux.just(known);
    }
    Flux<FlightInfo> atOnce = client.getFlightInfo(descriptor).flux();
    Flux<FlightInfo> polled =
        client
            .pollFlightInfo(descriptor)
            .expand(
                poll ->
                    poll.next() == null
                        ? Mono.empty()
                        : client.pollFlightInfo(poll.next()).delaySubscription(BETWEEN_POLLS))
            .mapNotNull(PollInfo::info);
    return caller.options.polls() ? orElse(polled, atOnce) : orElse(atOnce, polled);
  }

  private static Flux<FlightInfo> orElse(Flux<FlightInfo> first, Flux<FlightInfo> second) {
    Predicate<Throwable> notOffered =
        error -> FlightException.has(error, FlightStatus.UNIMPLEMENTED);
    return FirstSignal.switchOn(
        first,
        (start, all) ->
            start.isOnError() && notOffered.test(Objects.requireNonNull(start.getThrowable()))
                ? second.onErrorResume(
                    notOffered, also -> Mono.error(Objects.requireNonNull(start.getThrowable())))
                : all);
  }

  /** A position counts the rows of one endpoint, so a flight of several has none. */
  private Caller callerFor(FlightInfo info, AtomicBoolean askedForPosition) {
    FlightHeaders headers = caller.options.headers();
    if (headers.get(ResumeProtocol.POSITION_HEADER).isEmpty()) {
      return caller;
    } else if (askedForPosition.getAndSet(info.endpoints().size() == 1)) {
      throw ArrowException.Kind.UNSUPPORTED.because(
          "a flight that gains a second endpoint cannot be resumed");
    }
    return info.endpoints().size() == 1
        ? caller
        : caller.with(
            caller.options.withHeaders(
                headers.without(ResumeProtocol.POSITION_HEADER), caller.options.state()));
  }

  private static <T> Flux<T> fetch(
      Caller caller, FlightEndpoint endpoint, Function<Caller, Flux<T>> get) {
    List<Location> locations = caller.location.resolve(endpoint.locations());
    return locations.isEmpty()
        ? Flux.error(
            ArrowException.Kind.UNSUPPORTED.because(
                "an endpoint is at %s, and only grpc:// and grpc+tls:// can be read",
                endpoint.locations()))
        : fromFirstThatAnswers(caller, locations, get);
  }

  /**
   * Tries the locations in order, but only until one has sent data, since the next would repeat
   * that data.
   */
  private static <T> Flux<T> fromFirstThatAnswers(
      Caller caller, List<Location> locations, Function<Caller, Flux<T>> get) {
    Flux<T> first = get.apply(caller.at(locations.get(0)));
    if (locations.size() == 1) {
      return first;
    }
    var answered = new AtomicBoolean();
    return first
        .doOnNext(item -> answered.set(true))
        .onErrorResume(
            error -> !answered.get() && FlightException.has(error, FlightStatus.UNAVAILABLE),
            error -> fromFirstThatAnswers(caller, locations.subList(1, locations.size()), get));
  }
}
