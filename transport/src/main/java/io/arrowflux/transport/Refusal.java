package io.arrowflux.transport;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a server refuses a caller. On every transport, the caller reads the same value from {@link
 * TransportException#refusal}.
 */
public enum Refusal {
  /** The credentials are missing or wrong. */
  UNAUTHENTICATED(401),
  /** The caller is known, but may not do this. */
  FORBIDDEN(403),
  /** There is no such stream. */
  NOT_FOUND(404);

  /** WebSocket reserves the close codes from 4000 on for applications. */
  private static final int FIRST_OWN_CLOSE_CODE = 4000;

  private final int httpStatus;

  Refusal(int httpStatus) {
    this.httpStatus = httpStatus;
  }

  /** An error for a handler to fail with. The caller is told its text. */
  public RefusalException because(String text) {
    return new RefusalException(this, text);
  }

  /** The status on HTTP and TCP. */
  public int httpStatus() {
    return httpStatus;
  }

  /** The close code for a WebSocket that is already open: 4000 plus the HTTP status. */
  public int closeCode() {
    return FIRST_OWN_CLOSE_CODE + httpStatus;
  }

  static Optional<Refusal> ofStatus(int status) {
    return Stream.of(values())
        .filter(each -> status == each.httpStatus || status == each.closeCode())
        .findFirst();
  }
}
