package io.arrowflux.transport.micrometer;

import io.arrowflux.transport.CallObserver;
import io.arrowflux.transport.Peer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;

/**
 * Makes each call a Micrometer Observation, named {@code arrowflux.client} or {@code
 * arrowflux.server} and tagged by {@code protocol}. With a tracer's handlers in the registry, a
 * trace goes on from the client to the server.
 *
 * <pre>{@code
 * TransportOptions.defaults().withObserver(ArrowObservations.of(registry))
 * }</pre>
 */
public final class ArrowObservations implements CallObserver {
  /** Micrometer's own constant for this key needs a further library. */
  private static final String CURRENT = "micrometer.observation";

  private final ObservationRegistry registry;

  private ArrowObservations(ObservationRegistry registry) {
    this.registry = Objects.requireNonNull(registry, "registry");
  }

  /** An observer for any number of servers and clients. */
  @SuppressWarnings("exports") // only a module that reads Micrometer can call this
  public static ArrowObservations of(ObservationRegistry registry) {
    return new ArrowObservations(registry);
  }

  @Override
  public <T> Flux<T> onClient(String protocol, Function<Map<String, String>, Flux<T>> call) {
    return Flux.deferContextual(
        context -> {
          Map<String, String> headers = new HashMap<>();
          var sender =
              new SenderContext<Map<String, String>>(
                  (carrier, name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value),
                  Kind.CLIENT);
          sender.setCarrier(headers);
          Observation observation = create("arrowflux.client", protocol, sender);
          Observation parent = context.getOrDefault(CURRENT, null);
          if (parent != null) {
            observation.parentObservation(parent);
          }
          return during(observation, () -> call.apply(headers));
        });
  }

  @Override
  public <T> Flux<T> onServer(Peer peer, Map<String, String> headers, Flux<T> call) {
    return Flux.defer(
        () -> {
          var receiver =
              new ReceiverContext<Map<String, String>>(
                  (carrier, name) -> headers.get(name.toLowerCase(Locale.ROOT)), Kind.SERVER);
          receiver.setCarrier(headers);
          return during(create("arrowflux.server", peer.protocol(), receiver), () -> call);
        });
  }

  private Observation create(String name, String protocol, Observation.Context context) {
    return Observation.createNotStarted(name, () -> context, registry)
        .lowCardinalityKeyValue("protocol", protocol);
  }

  /**
   * Starts the observation before making the call, because a tracer writes the headers on start.
   */
  private static <T> Flux<T> during(Observation observation, Supplier<Flux<T>> call) {
    return Flux.using(
            observation::start, started -> call.get().doOnError(started::error), Observation::stop)
        .contextWrite(context -> context.put(CURRENT, observation));
  }
}
