package io.arrowflux.transport.websocket;

/** How a stream is laid into a WebSocket's binary messages. */
public enum Messages {
  /** One stream, cut anywhere into messages of at most 64 KiB, which the reader joins. */
  CONTINUOUS,
  /**
   * Each batch as a whole stream in a message of its own, which a browser can load as it is. A
   * stream with no batches is one message with the schema.
   */
  SELF_CONTAINED
}
