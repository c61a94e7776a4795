package io.arrowflux.transport;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stream failed for a reason other than its data.
 *
 * <p>The message is one line that is safe to log, whatever the peer said.
 */
public class TransportException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");
  private static final int NO_STATUS = -1;

  /** What went wrong. */
  public enum Kind {
    /** The connection was closed or broke before the stream's end. */
    CONNECTION_LOST,
    /** The peer answered with an HTTP error status, a WebSocket error code or a TCP refusal. */
    PEER_FAILED,
    /** The peer was silent for too long: in the middle of a message, or when it had to answer. */
    STALLED,
    /** The server is at its limit of connections, or of memory. */
    OVERLOADED,
    /** This server is shutting down. */
    SHUTDOWN
  }

  /** What went wrong. */
  private final Kind kind;

  /** The peer's HTTP status or WebSocket close code. */
  private final int status;

  /** A failure with no cause. */
  public TransportException(Kind kind, String message) {
    this(kind, message, null);
  }

  /** A failure that another exception revealed. */
  public TransportException(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, message, cause, NO_STATUS);
  }

  /** A peer's answer with an HTTP error status or a WebSocket error code. */
  public TransportException(int status, String message) {
    this(Kind.PEER_FAILED, message, null, status);
  }

  /** A peer's answer with an error status or code that also tells the kind of failure. */
  public TransportException(Kind kind, int status, String message) {
    this(kind, message, null, status);
  }

  private TransportException(Kind kind, String message, @Nullable Throwable cause, int status) {
    super(UNPRINTABLE.matcher(message).replaceAll(" "), cause);
    this.kind = kind;
    this.status = status;
  }

  /** What went wrong. */
  public Kind kind() {
    return kind;
  }

  /** The HTTP status or WebSocket close code, if the peer gave one. */
  public OptionalInt status() {
    return status == NO_STATUS ? OptionalInt.empty() : OptionalInt.of(status);
  }

  /** Why the server turned this call away, if it did. */
  public Optional<Refusal> refusal() {
    return Refusal.ofStatus(status);
  }
}
