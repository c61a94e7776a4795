package io.arrowflux.transport.flight;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * The endpoints of a flight that are not being read yet. It renews those that would expire
 * meanwhile.
 */
final class WaitingEndpoints implements Disposable {
  private static final Duration SOONEST = Duration.ofMillis(200);

  private final FlightClient client;
  private final Queue<AtomicReference<@Nullable FlightEndpoint>> waiting =
      new ConcurrentLinkedQueue<>();
  private final Disposable.Composite renewals = Disposables.composite();
  private volatile int known;

  WaitingEndpoints(FlightClient client) {
    this.client = client;
  }

  /** Takes the flight as it is now known, and returns how many endpoints are new. */
  int add(FlightInfo info) {
    List<FlightEndpoint> all = info.endpoints();
    List<FlightEndpoint> fresh = all.subList(Math.min(known, all.size()), all.size());
    known = Math.max(known, all.size());
    for (FlightEndpoint endpoint : fresh) {
      var place = new AtomicReference<@Nullable FlightEndpoint>(endpoint);
      waiting.add(place);
      renewLater(place, endpoint);
    }
    return fresh.size();
  }

  FlightEndpoint take() {
    return Objects.requireNonNull(waiting.remove().getAndSet(null));
  }

  @Override
  public void dispose() {
    renewals.dispose();
  }

  /** Renews an endpoint after half of its remaining life, until the server stops extending it. */
  private void renewLater(
      AtomicReference<@Nullable FlightEndpoint> place, FlightEndpoint endpoint) {
    Instant expiration = endpoint.expiration();
    if (expiration == null) {
      return;
    }
    Duration half = Duration.between(Instant.now(), expiration).dividedBy(2);
    Disposable.Swap timer = Disposables.swap();
    renewals.add(timer);
    timer.update(
        Mono.delay(
                Duration.ofNanos(Math.max(SOONEST.toNanos(), TimeUnit.NANOSECONDS.convert(half))))
            .filter(due -> place.get() != null)
            .flatMap(due -> StandardActions.renew(client, endpoint))
            .doFinally(signal -> renewals.remove(timer))
            .subscribe(
                renewed -> {
                  if (place.compareAndSet(endpoint, renewed)
                      && !expiration.equals(renewed.expiration())) {
                    renewLater(place, renewed);
                  }
                }));
  }
}
