package io.arrowflux.transport.flight;

import io.arrowflux.schema.Schema;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a flight holds, and where its parts are.
 *
 * @param descriptor names the flight
 * @param schema null if the server does not say
 * @param endpoints the parts, which together are the whole
 * @param ordered whether the order of the parts counts
 * @param totalRows -1 if unknown
 * @param totalBytes -1 if unknown
 * @param metadata the application's own
 */
public record FlightInfo(
    FlightDescriptor descriptor,
    @Nullable Schema schema,
    List<FlightEndpoint> endpoints,
    boolean ordered,
    long totalRows,
    long totalBytes,
    Payload metadata) {
  /** Copies the list. */
  public FlightInfo {
    Objects.requireNonNull(descriptor, "descriptor");
    Objects.requireNonNull(metadata, "metadata");
    endpoints = List.copyOf(endpoints);
  }

  /** A flight of unknown size, whose parts may be read in any order. */
  public static FlightInfo of(
      FlightDescriptor descriptor, @Nullable Schema schema, List<FlightEndpoint> endpoints) {
    return new FlightInfo(descriptor, schema, endpoints, false, -1, -1, Payload.EMPTY);
  }

  /** The same, with parts that are to be read in their order. */
  public FlightInfo inOrder() {
    return new FlightInfo(descriptor, schema, endpoints, true, totalRows, totalBytes, metadata);
  }
}
