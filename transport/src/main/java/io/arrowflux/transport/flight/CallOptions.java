package io.arrowflux.transport.flight;

import io.arrowflux.transport.flight.grpc.GrpcHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a client adds to each of its calls.
 *
 * @param trusted the locations that get headers
 * @param state shared by the clients that have the same headers, and so speak for the same user
 */
record CallOptions(
    FlightHeaders headers,
    @Nullable Duration timeout,
    Set<Location> trusted,
    Consumer<FlightHeaders> onHeaders,
    Consumer<FlightHeaders> onTrailers,
    ClientState state,
    boolean polls) {

  static CallOptions at(Location home) {
    return new CallOptions(
        FlightHeaders.EMPTY,
        null,
        Set.of(home),
        headers -> {},
        trailers -> {},
        new ClientState(null),
        false);
  }

  CallOptions withHeaders(FlightHeaders others, ClientState theirState) {
    return new CallOptions(others, timeout, trusted, onHeaders, onTrailers, theirState, polls);
  }

  CallOptions withTimeout(Duration other) {
    return new CallOptions(headers, other, trusted, onHeaders, onTrailers, state, polls);
  }

  CallOptions polling() {
    return new CallOptions(headers, timeout, trusted, onHeaders, onTrailers, state, true);
  }

  CallOptions trusting(Stream<Location> more) {
    return new CallOptions(
        headers,
        timeout,
        Stream.concat(trusted.stream(), more).collect(Collectors.toUnmodifiableSet()),
        onHeaders,
        onTrailers,
        state,
        polls);
  }

  CallOptions listening(Consumer<FlightHeaders> toHeaders, Consumer<FlightHeaders> toTrailers) {
    return new CallOptions(
        headers,
        timeout,
        trusted,
        onHeaders.andThen(toHeaders),
        onTrailers.andThen(toTrailers),
        state,
        polls);
  }

  /** Any header of the user's may be a credential, those of their HttpClient too. */
  void setHeaders(HttpHeaders request, Location location) {
    if (trusted.contains(location)) {
      headers.addTo(request);
      state.addTo(request, location);
    } else {
      List.copyOf(request.names()).stream()
          .filter(name -> !FlightHeaders.isReserved(name))
          .forEach(request::remove);
    }
    if (request.getAll(HttpHeaderNames.USER_AGENT).stream()
        .allMatch(agent -> agent.startsWith("ReactorNetty"))) {
      request.set(HttpHeaderNames.USER_AGENT, GrpcHeaders.OUR_CLIENT);
    }
    if (timeout != null) {
      request.set(GrpcHeaders.TIMEOUT, GrpcHeaders.format(timeout));
    }
  }
}
