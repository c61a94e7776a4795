package io.arrowflux.transport.flight;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names a flight, by a path or by a command that produces it.
 *
 * @param path the names, as of folders and a file; empty if there is a command
 * @param command null if the flight is named by its path
 */
public record FlightDescriptor(List<String> path, @Nullable Payload command) {
  /** Refuses to have both a path and a command. */
  public FlightDescriptor {
    path = List.copyOf(path);
    if (command != null && !path.isEmpty()) {
      throw new IllegalArgumentException("a descriptor has a path or a command, not both");
    }
  }

  /** The flight at a path. */
  public static FlightDescriptor path(String... names) {
    return path(List.of(names));
  }

  /** The flight at a path. */
  public static FlightDescriptor path(List<String> names) {
    return new FlightDescriptor(names, null);
  }

  /** The flight that a command produces. */
  public static FlightDescriptor command(Payload command) {
    return new FlightDescriptor(List.of(), Objects.requireNonNull(command, "command"));
  }
}
