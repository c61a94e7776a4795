package io.arrowflux.transport;

/**
 * A handler turns its caller away; see {@link Refusal#because}. A refusal that a handler gets from
 * a call of its own is a plain {@link TransportException}, and stays private.
 */
public final class RefusalException extends TransportException {
  private static final long serialVersionUID = 1L;

  RefusalException(Refusal refusal, String text) {
    super(refusal.httpStatus(), text);
  }
}
