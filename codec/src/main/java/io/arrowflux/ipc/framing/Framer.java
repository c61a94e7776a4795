package io.arrowflux.ipc.framing;

import io.arrowflux.ipc.DecodeOptions;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts bytes into messages: a push state machine that takes input cut anywhere. A message is ready
 * with its last byte, never later, since the peer may be waiting for a reply.
 */
public interface Framer {
  /** Makes the framer of one input. */
  interface Factory {
    Framer create(DecodeOptions options, MemoryAccount account);
  }

  /** A framer for either format, which the first bytes decide. */
  static Framer create(DecodeOptions options, MemoryAccount account) {
    return new AnyFormatFramer(new Bodies(options, account));
  }

  /** A framer for the batches of a stream whose schema came separately. */
  static Framer afterSchema(DecodeOptions options) {
    return StreamFramer.afterSchema(new Bodies(options, MemoryAccount.UNLIMITED));
  }

  /**
   * Moves the input's position past the next message, and returns it. Otherwise it returns null,
   * and leaves input only if memory was refused. Unless the options say zero-copy, it keeps no
   * reference to the input.
   */
  @Nullable Message next(ByteBuffer input);

  /** Once the input has ended: each remaining message, then null; or the error if it was cut. */
  @Nullable Message nextAfterEnd();

  /** The memory held for a message that is not yet whole; 0 exactly between messages. */
  long partialBytes();

  /**
   * Skips up to {@code most} upcoming bytes that are not needed. The caller must then leave them
   * out of the input.
   */
  int skip(long most);
}
