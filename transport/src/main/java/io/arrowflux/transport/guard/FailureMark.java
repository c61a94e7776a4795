package io.arrowflux.transport.guard;

import java.nio.ByteBuffer;

/**
 * The start of a message that never comes. Input that stops between two messages is a valid stream,
 * so a writer that fails there sends this, and every reader then finds its input truncated.
 */
public final class FailureMark {
  private FailureMark() {}

  /** A continuation marker and a metadata length of 8. */
  public static ByteBuffer bytes() {
    return ByteBuffer.wrap(new byte[] {-1, -1, -1, -1, 8, 0, 0, 0});
  }
}
