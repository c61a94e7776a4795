package io.arrowflux.flux;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.decode.Framer;
import io.arrowflux.ipc.decode.Message;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.util.concurrent.Queues;

/**
 * Frames chunks. A borrowed chunk is framed whole before {@code onNext} returns, which copies each
 * byte once, into its message. A zero-copy chunk is kept, and framed as messages are wanted.
 */
final class ChunkInput implements MessageInput<ByteBuffer> {
  /** How much of a large chunk is framed before the subscriber gets to take some. */
  private static final int PROGRESS_BYTES = 256 << 10;

  private final Framer framer;
  private final boolean zeroCopy;
  private final @Nullable WatchedSource watcher;
  private final Queue<Message> framed = Queues.<Message>unbounded(64).get();
  private volatile @Nullable Throwable failure;
  private volatile @Nullable ByteBuffer kept;
  private volatile boolean reported;

  ChunkInput(Publisher<? extends ByteBuffer> source, DecodeOptions options) {
    framer = Framer.create(options);
    zeroCopy = options.zeroCopy();
    watcher = source instanceof WatchedSource watched ? watched : null;
  }

  @Override
  public void offer(ByteBuffer chunk, Runnable progress) {
    ByteBuffer cursor = chunk.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    if (zeroCopy) {
      kept = cursor;
      return;
    }
    int shown = cursor.position();
    for (Message message = frame(cursor); message != null; message = frame(cursor)) {
      framed.add(message);
      if (cursor.position() - shown >= PROGRESS_BYTES) {
        shown = cursor.position();
        progress.run();
      }
    }
  }

  @Override
  public @Nullable Message poll() {
    Throwable failed = failure; // read first, so that it cannot overtake a message
    Message message = framed.poll();
    ByteBuffer cursor = kept;
    if (message == null && cursor != null) {
      message = frame(cursor);
      failed = failure;
      if (message == null) {
        kept = null;
      }
    }
    if (message == null && failed != null) {
      throw Exceptions.propagate(failed);
    }
    return message;
  }

  @Override
  public @Nullable Message pollAfterEnd() {
    return framer.nextAfterEnd();
  }

  @Override
  public long reservedBytes() {
    return framer.reservedBytes();
  }

  @Override
  public void beforeRequest(long reservedBytes) {
    if (watcher != null) {
      reported = reservedBytes > 0;
      watcher.decoderHolds(reservedBytes);
    }
  }

  private @Nullable Message frame(ByteBuffer cursor) {
    try {
      Message message = framer.next(cursor);
      if (message != null && watcher != null && reported) {
        reported = false;
        watcher.decoderHolds(0);
      }
      return message;
    } catch (Throwable e) {
      failure = e;
      return null;
    }
  }
}
