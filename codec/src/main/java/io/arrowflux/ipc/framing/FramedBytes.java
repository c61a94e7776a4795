package io.arrowflux.ipc.framing;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The messages of chunks that one thread offers, each when the one before is used up. */
public final class FramedBytes implements MessageSource {
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private final Framer framer;
  private ByteBuffer chunk = NOTHING;
  private boolean ended;

  public FramedBytes(Framer framer) {
    this.framer = framer;
  }

  /** The chunk's position moves as messages are polled. */
  public void offer(ByteBuffer next) {
    chunk = next;
  }

  /** No further chunk comes. */
  public void end() {
    ended = true;
  }

  @Override
  public @Nullable Message poll() {
    Message message = framer.next(chunk);
    if (message != null) {
      return message;
    }
    chunk = NOTHING;
    return ended ? framer.nextAfterEnd() : null;
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  @Override
  public long partialBytes() {
    return framer.partialBytes();
  }
}
