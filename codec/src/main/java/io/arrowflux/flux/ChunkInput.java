package io.arrowflux.flux;

import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.ipc.framing.Framer;
import io.arrowflux.ipc.framing.MemoryAccount;
import io.arrowflux.ipc.framing.Message;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import reactor.util.concurrent.Queues;

/**
 * Cuts chunks into messages. A borrowed chunk is framed before {@code onNext} returns, so each byte
 * is copied once, into its message. If the gate refuses memory, the rest of the chunk is copied and
 * kept. That remainder, like a zero-copy chunk, is framed later, as messages are polled.
 */
final class ChunkInput implements MessageInput<ByteBuffer> {
  /** How much of a large chunk is framed before the subscriber gets to take some. */
  private static final int PROGRESS_BYTES = 256 << 10;

  private final Framer framer;
  private final MemoryAccount account;
  private final boolean zeroCopy;

  /** 0 with reused memory, so that a batch gives its array back before the next one takes any. */
  private final int progressBytes;

  private final Queue<Message> framed = Queues.<Message>unbounded(64).get();
  private volatile @Nullable Throwable failure;
  private volatile @Nullable ByteBuffer kept;
  private volatile long partialBytes;

  ChunkInput(Framer.Factory framers, DecodeOptions options, MemoryAccount account) {
    this.account = account;
    framer = framers.create(options, account);
    zeroCopy = options.zeroCopy();
    progressBytes = options.reusedMemory() ? 0 : PROGRESS_BYTES;
  }

  @Override
  public void offer(ByteBuffer chunk, Runnable progress) {
    ByteBuffer cursor = chunk.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    try {
      if (zeroCopy) {
        kept = cursor;
      } else {
        frameBorrowed(cursor, progress);
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  @Override
  public @Nullable Message poll() {
    // Read the failure and the kept input before polling the queue, so that neither is handled
    // ahead of an earlier message.
    Throwable failed = failure;
    ByteBuffer cursor = kept;
    Message message = framed.poll();
    if (message != null) {
      return message;
    }
    if (failed instanceof Error error) {
      throw error;
    }
    if (failed != null) {
      throw (RuntimeException) failed;
    }
    return cursor == null ? null : frameKept(cursor);
  }

  @Override
  public boolean awaitsMemory() {
    return kept != null;
  }

  @Override
  public @Nullable Message pollAfterEnd() {
    return framer.nextAfterEnd();
  }

  @Override
  public long partialBytes() {
    return partialBytes;
  }

  /** Ends the input with an error, after the messages so far. */
  void fail(RuntimeException cause) {
    failure = cause;
  }

  private void frameBorrowed(ByteBuffer cursor, Runnable progress) {
    int shown = cursor.position();
    for (Message message = frame(cursor); message != null; message = frame(cursor)) {
      framed.add(message);
      account.gate().setWanted(false); // until the drain loop has delivered this one
      // Let the loop read a schema at once, because that tells the framer which columns to skip.
      if (cursor.position() - shown >= progressBytes || message.kind() == Frame.Kind.SCHEMA) {
        shown = cursor.position();
        progress.run();
      }
    }
    if (cursor.hasRemaining()) {
      account.adjust(cursor.remaining());
      kept = ByteBuffer.allocate(cursor.remaining()).put(cursor).flip();
    }
  }

  private @Nullable Message frameKept(ByteBuffer cursor) {
    Message message = frame(cursor);
    if (message == null && !cursor.hasRemaining()) {
      kept = null;
      account.adjust(zeroCopy ? 0 : -cursor.capacity());
    }
    return message;
  }

  private @Nullable Message frame(ByteBuffer cursor) {
    Message message = framer.next(cursor);
    long held = message == null ? framer.partialBytes() : 0;
    if (held != partialBytes) {
      partialBytes = held;
      account.gate().holdsPartial(held);
    }
    return message;
  }
}
