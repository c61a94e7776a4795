package io.arrowflux.transport;

/**
 * The error with which a handler refuses its caller; see {@link Refusal#because}. If the handler
 * calls another server and is refused there, that error is a plain {@link TransportException}, so
 * the refusal is not passed on to the handler's caller.
 */
public final class RefusalException extends TransportException {
  private static final long serialVersionUID = 1L;

  RefusalException(Refusal refusal, String text) {
    super(refusal.httpStatus(), text);
  }
}
