package io.arrowflux.transport.flight;

import io.arrowflux.transport.guard.Verdict;
import io.netty.handler.codec.http2.Http2Error;

/** Why a call failed: gRPC's status codes 1 to 16, in their order. */
public enum FlightStatus {
  /** The call was cancelled. */
  CANCELLED,
  /** The server failed, and does not say how. */
  UNKNOWN,
  /** The request, or its data, is wrong. */
  INVALID_ARGUMENT,
  /** The call took longer than its timeout. */
  DEADLINE_EXCEEDED,
  /** There is no such flight, ticket or action. */
  NOT_FOUND,
  /** What was to be created exists. */
  ALREADY_EXISTS,
  /** The caller is known, but may not do this. */
  PERMISSION_DENIED,
  /** A limit or a quota was reached. */
  RESOURCE_EXHAUSTED,
  /** The server is not in the state that the call needs. */
  FAILED_PRECONDITION,
  /** The call was given up, such as for a conflict. */
  ABORTED,
  /** The request goes past the end of something. */
  OUT_OF_RANGE,
  /** The server does not offer this call. */
  UNIMPLEMENTED,
  /** The server failed, or the peer broke the protocol. */
  INTERNAL,
  /** The server cannot be reached, or is shutting down, or the connection was lost. */
  UNAVAILABLE,
  /** Data is lost or corrupt. */
  DATA_LOSS,
  /** The credentials are missing or wrong. */
  UNAUTHENTICATED;

  /** A failure with this status. If a handler fails with it, the peer is told the description. */
  public FlightException because(String description) {
    return FlightException.forPeer(this, description);
  }

  @SuppressWarnings("EnumOrdinal") // gRPC has fixed the order
  int code() {
    return ordinal() + 1;
  }

  static FlightStatus ofCode(String code) {
    for (FlightStatus status : values()) {
      if (Integer.toString(status.code()).equals(code)) {
        return status;
      }
    }
    return UNKNOWN;
  }

  static FlightStatus of(Verdict verdict) {
    return switch (verdict.httpStatus()) {
      case 400 -> INVALID_ARGUMENT;
      case 401 -> UNAUTHENTICATED;
      case 403 -> PERMISSION_DENIED;
      case 404 -> NOT_FOUND;
      case 408 -> DEADLINE_EXCEEDED;
      case Verdict.GONE -> OUT_OF_RANGE;
      case 413 -> RESOURCE_EXHAUSTED;
      case 503 -> UNAVAILABLE;
      default -> INTERNAL;
    };
  }

  /** The HTTP status that means the same. */
  int httpStatus() {
    return switch (this) {
      case UNAUTHENTICATED -> 401;
      case PERMISSION_DENIED -> 403;
      case NOT_FOUND -> 404;
      case DEADLINE_EXCEEDED -> 408;
      case OUT_OF_RANGE -> Verdict.GONE;
      case INTERNAL, UNKNOWN, CANCELLED -> 500;
      case UNAVAILABLE -> 503;
      default -> 400;
    };
  }

  static FlightStatus ofReset(Http2Error code) {
    return switch (code) {
      case REFUSED_STREAM -> UNAVAILABLE;
      case CANCEL -> CANCELLED;
      case ENHANCE_YOUR_CALM -> RESOURCE_EXHAUSTED;
      case INADEQUATE_SECURITY -> PERMISSION_DENIED;
      default -> INTERNAL;
    };
  }

  /** What gRPC makes of an answer that is not its own, such as a proxy's. */
  static FlightStatus ofHttp(int status) {
    return switch (status) {
      case 400 -> INTERNAL;
      case 401 -> UNAUTHENTICATED;
      case 403 -> PERMISSION_DENIED;
      case 404 -> UNIMPLEMENTED;
      case 429, 502, 503, 504 -> UNAVAILABLE;
      default -> UNKNOWN;
    };
  }
}
