package io.arrowflux.transport.flight;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One part of a flight, and where to get it.
 *
 * @param ticket what DoGet takes
 * @param locations servers that each have this part, such as {@code grpc+tls://host:443}; empty for
 *     the server that was asked
 * @param expiration until when the ticket may be used again, if the server says
 * @param metadata the application's own
 */
public record FlightEndpoint(
    Payload ticket, List<String> locations, @Nullable Instant expiration, Payload metadata) {
  /** Copies the list. */
  public FlightEndpoint {
    Objects.requireNonNull(ticket, "ticket");
    Objects.requireNonNull(metadata, "metadata");
    locations = List.copyOf(locations);
  }

  /** A part at any of these locations or, with none, at the server that was asked. */
  public static FlightEndpoint of(Payload ticket, String... locations) {
    return new FlightEndpoint(ticket, List.of(locations), null, Payload.EMPTY);
  }
}
