package io.arrowflux.transport.session;

/** What this end does with a peer. */
public enum Verb {
  SEND,
  RECEIVE,
  EXCHANGE
}
