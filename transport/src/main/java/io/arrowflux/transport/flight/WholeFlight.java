package io.arrowflux.transport.flight;

import io.arrowflux.ArrowStream;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Assembler;
import io.arrowflux.schema.Schema;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ArrowSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One flight as an {@link ArrowClient}. It fetches each endpoint from where that says it is. */
final class WholeFlight implements ArrowClient {
  private static final int ENDPOINTS_AT_ONCE = 4;

  private final Caller caller;
  private final FlightDescriptor descriptor;
  private final Mono<FlightInfo> info;

  WholeFlight(Caller caller, FlightDescriptor descriptor, Mono<FlightInfo> info) {
    this.caller = caller;
    this.descriptor = descriptor;
    this.info = info;
  }

  @Override
  public Mono<Void> send(ArrowSource source) {
    return new FlightClient(caller).doPut(descriptor, FlightData.from(source)).then();
  }

  @Override
  public <T> Flux<T> receive(Function<ArrowStream, ? extends Publisher<T>> scope) {
    return FlightData.read(info.flatMapMany(this::elementsOf), scope);
  }

  /** The streams of the endpoints, one after the other. */
  @Override
  public Flux<Frame> receiveFrames() {
    return info.flatMapIterable(FlightInfo::endpoints)
        .concatMap(
            endpoint ->
                ended(
                    fetch(
                        endpoint,
                        there ->
                            there.frames(
                                Method.DO_GET,
                                Caller.Request.of(FlightProto.write(endpoint.ticket()))))),
            0);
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

  private Flux<FlightData> elementsOf(FlightInfo flight) {
    if (flight.endpoints().isEmpty()) {
      return Flux.just(FlightData.of(Objects.requireNonNullElse(flight.schema(), Schema.of())));
    }
    Flux<Flux<FlightData>> parts =
        Flux.fromIterable(flight.endpoints())
            .map(
                endpoint ->
                    fetch(endpoint, there -> new FlightClient(there).doGet(endpoint.ticket())));
    return flight.ordered() || flight.endpoints().size() == 1 || caller.reusesMemory()
        ? parts.concatMap(part -> part, 0)
        : parts.flatMap(part -> part, ENDPOINTS_AT_ONCE, 1);
  }

  private <T> Flux<T> fetch(FlightEndpoint endpoint, Function<Caller, Flux<T>> get) {
    List<Location> locations = caller.location.resolve(endpoint.locations());
    return locations.isEmpty()
        ? Flux.error(
            ArrowException.Kind.UNSUPPORTED.because(
                "an endpoint is at %s, and only grpc:// and grpc+tls:// can be read",
                endpoint.locations()))
        : fromFirstThatAnswers(locations, get);
  }

  /** Once a location has sent anything, another would repeat it. */
  private <T> Flux<T> fromFirstThatAnswers(
      List<Location> locations, Function<Caller, Flux<T>> get) {
    Flux<T> first = get.apply(caller.at(locations.get(0)));
    if (locations.size() == 1) {
      return first;
    }
    var answered = new AtomicBoolean();
    return first
        .doOnNext(item -> answered.set(true))
        .onErrorResume(
            error -> !answered.get() && FlightException.has(error, FlightStatus.UNAVAILABLE),
            error -> fromFirstThatAnswers(locations.subList(1, locations.size()), get));
  }
}
