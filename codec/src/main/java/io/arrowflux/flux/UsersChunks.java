package io.arrowflux.flux;

import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Message;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.Operators;

/**
 * Frames chunks from a source that the user built. Such a source may have passed borrowed buffers
 * through a queue.
 */
final class UsersChunks implements MessageInput<ByteBuffer> {
  /** No pool hands out a larger read. */
  private static final int LARGEST_POOLED_BYTES = 1 << 20;

  private final ChunkInput input;
  private final boolean zeroCopy;
  private Subscription upstream = Operators.emptySubscription();

  /** Cleared at the end of each stream, since the next may come through other operators. */
  private volatile boolean checked;

  private boolean fromNetty;

  UsersChunks(ChunkInput input, boolean zeroCopy) {
    this.input = input;
    this.zeroCopy = zeroCopy;
  }

  @Override
  public void onSubscribe(Subscription subscription) {
    upstream = subscription;
  }

  @Override
  public void offer(ByteBuffer chunk, Runnable progress) {
    if (!checked
        && chunk.hasRemaining()
        && (chunk.isDirect() || BorrowedChunks.mayBeBorrowed(chunk))) {
      checked = true;
      try {
        fromNetty =
            BorrowedChunks.mayBeBorrowed(chunk) && BorrowedChunks.check(chunk, upstream, zeroCopy);
      } catch (IllegalStateException queued) {
        input.fail(queued);
        return;
      }
    }
    if (zeroCopy && fromNetty) {
      input.offer(ByteBuffer.allocate(chunk.remaining()).put(chunk.duplicate()).flip(), progress);
    } else if (chunk.isDirect() && chunk.remaining() <= LARGEST_POOLED_BYTES) {
      // A buffer that was released too early is intact until this thread takes another from the
      // pool. So no code of the subscriber's runs before all of the chunk is copied.
      input.offer(chunk, () -> {});
    } else {
      input.offer(chunk, progress);
    }
  }

  @Override
  public @Nullable Message poll() {
    Message message = input.poll();
    if (message != null && message.kind() == Frame.Kind.END) {
      checked = false;
    }
    return message;
  }

  @Override
  public boolean awaitsMemory() {
    return input.awaitsMemory();
  }

  @Override
  public @Nullable Message pollAfterEnd() {
    return input.pollAfterEnd();
  }

  @Override
  public long partialBytes() {
    return input.partialBytes();
  }
}
