package io.arrowflux.transport.flight;

import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.guard.Verdict;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call failed with a status. The message is one line that is safe to log, whatever the peer said.
 *
 * <p>A handler makes one with {@link FlightStatus#because}, and that is the only error whose words
 * reach the peer. One that a handler merely passes on, from a call of its own, stays private.
 */
public final class FlightException extends TransportException {
  private static final long serialVersionUID = 1L;

  /** Why the call failed. */
  private final FlightStatus status;

  /** The reason in words, unchanged. */
  private final String description;

  /** Whether the application made it, as opposed to a call that failed. */
  private final boolean meantForPeer;

  /** Whether the server is known to have done nothing for the call. */
  private boolean unprocessed;

  private final transient @Nullable FlightHeaders trailers;

  private FlightException(
      Kind kind,
      FlightStatus status,
      String description,
      FlightHeaders trailers,
      @Nullable Throwable cause,
      boolean meantForPeer) {
    super(kind, description.isEmpty() ? status.name() : status + ": " + description, cause);
    this.status = status;
    this.description = description;
    this.trailers = trailers;
    this.meantForPeer = meantForPeer;
  }

  static FlightException forPeer(FlightStatus status, String description) {
    return new FlightException(
        Kind.PEER_FAILED, status, description, FlightHeaders.EMPTY, null, true);
  }

  static FlightException fromPeer(FlightStatus status, String description, FlightHeaders trailers) {
    boolean shed = status == FlightStatus.UNAVAILABLE && description.startsWith(Verdict.OVERLOADED);
    return new FlightException(
        shed ? Kind.OVERLOADED : Kind.PEER_FAILED, status, description, trailers, null, false);
  }

  /** The call has ended without a word from the server. */
  static FlightException lost(FlightStatus status, String description, @Nullable Throwable cause) {
    // Here, RESOURCE_EXHAUSTED comes from an HTTP/2 reset with ENHANCE_YOUR_CALM.
    Kind kind = status == FlightStatus.RESOURCE_EXHAUSTED ? Kind.OVERLOADED : Kind.CONNECTION_LOST;
    return new FlightException(kind, status, description, FlightHeaders.EMPTY, cause, false);
  }

  static FlightException unprocessed(String description, @Nullable Throwable cause) {
    FlightException refusal = lost(FlightStatus.UNAVAILABLE, description, cause);
    refusal.unprocessed = true;
    return refusal;
  }

  static boolean isUnprocessed(Throwable error) {
    return error instanceof FlightException failure && failure.unprocessed;
  }

  /** Why the call failed. */
  public FlightStatus code() {
    return status;
  }

  @Override
  public Optional<Refusal> refusal() {
    return Stream.of(Refusal.values())
        .filter(each -> each.httpStatus() == status.httpStatus())
        .findFirst();
  }

  /** The reason in words, exactly as it was given. */
  public String description() {
    return description;
  }

  /** The trailers that came with the status. */
  public FlightHeaders trailers() {
    return trailers == null ? FlightHeaders.EMPTY : trailers;
  }

  boolean isMeantForPeer() {
    return meantForPeer;
  }

  static boolean has(Throwable error, FlightStatus status) {
    return error instanceof FlightException failure && failure.code() == status;
  }
}
