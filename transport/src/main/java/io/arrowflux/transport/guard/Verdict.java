package io.arrowflux.transport.guard;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.Refusal;
import io.arrowflux.transport.RefusalException;
import io.arrowflux.transport.TransportException;

/** What a peer is told of a failure, as an HTTP status or a WebSocket close code, and in words. */
public record Verdict(int httpStatus, int closeCode, String text) {
  /** Starts the text for an overload, which shares its status with other failures. */
  public static final String OVERLOADED = "overloaded: ";

  /** The status for a position whose rows have changed or are no longer kept. */
  public static final int GONE = 410;

  private static final int FIRST_OWN_CLOSE_CODE = 4000;

  public static final int GONE_CLOSE_CODE = FIRST_OWN_CLOSE_CODE + GONE;

  /**
   * The verdict for the application's errors. Their text may hold secrets, so it is not sent to the
   * peer.
   */
  public static final Verdict INTERNAL =
      new Verdict(500, 1011, "the stream failed at its other end");

  /**
   * For the error that ends a call.
   *
   * @param ofInput whether reading the peer's input failed with it, or a guard raised it
   * @param gotSchema whether the application has seen that input, and so may have found it unfit
   */
  public static Verdict on(Throwable error, boolean ofInput, boolean gotSchema) {
    if (error instanceof RefusalException refused) {
      Refusal refusal = refused.refusal().orElseThrow();
      return new Verdict(
          refusal.httpStatus(), refusal.closeCode(), String.valueOf(error.getMessage()));
    } else if (error instanceof ArrowException fault && fault.kind() == ArrowException.Kind.GONE) {
      return new Verdict(GONE, GONE_CLOSE_CODE, String.valueOf(error.getMessage()));
    }
    boolean unwanted =
        gotSchema
            && error instanceof ArrowException fault
            && fault.kind() == ArrowException.Kind.MISMATCH;
    return unwanted || ofInput ? onInput(error) : INTERNAL;
  }

  /** For an error that the peer's own input caused, or that a guard raised against it. */
  public static Verdict onInput(Throwable error) {
    String text = String.valueOf(error.getMessage());
    if (error instanceof ArrowException fault) {
      return fault.kind() == ArrowException.Kind.LIMIT_EXCEEDED
          ? new Verdict(413, 1009, text)
          : new Verdict(400, 1007, text);
    }
    if (error instanceof TransportException failure) {
      return switch (failure.kind()) {
        case STALLED -> new Verdict(408, 1008, text);
        case OVERLOADED -> new Verdict(503, 1013, OVERLOADED + text);
        case SHUTDOWN -> new Verdict(503, 1001, text);
        case CONNECTION_LOST, PEER_FAILED -> INTERNAL;
      };
    }
    return INTERNAL;
  }

  /**
   * On a client, changes the kind from {@code PEER_FAILED} to {@code OVERLOADED} if the server's
   * answer reports an overload.
   */
  public static Throwable asHeard(Throwable error) {
    if (error instanceof TransportException refusal
        && refusal.kind() == TransportException.Kind.PEER_FAILED) {
      int status = refusal.status().orElse(0);
      String text = String.valueOf(error.getMessage());
      if ((status == 503 || status == 1013) && text.contains(OVERLOADED)) {
        return new TransportException(TransportException.Kind.OVERLOADED, status, text);
      }
    }
    return error;
  }

  /** Whether the peer must hear more than that the stream failed, since it reacts to the reason. */
  public boolean needsTelling() {
    return text.startsWith(OVERLOADED) || httpStatus < INTERNAL.httpStatus;
  }

  /** Whether the server turns the call away, as opposed to finding fault with its data. */
  public boolean isRefusal() {
    return closeCode == FIRST_OWN_CLOSE_CODE + httpStatus;
  }
}
