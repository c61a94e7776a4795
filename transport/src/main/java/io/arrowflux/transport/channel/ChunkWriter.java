package io.arrowflux.transport.channel;

import io.arrowflux.transport.budget.Claim;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/**
 * Writes chunks to a channel, and completes only once the last is written.
 *
 * <p>Chunks may come on any thread. Those that have come by the event loop's next task are joined
 * and flushed together, so a busy source costs few system calls and a quiet one no delay. At most a
 * {@link BufferShare} and one chunk are unwritten at any time.
 */
public final class ChunkWriter extends QuietSubscriber<ByteBuffer> {
  private final Output output;
  private final Channel channel;
  private final SourceProgress progress;
  private final Claim claim;
  private final MonoSink<Void> result;
  private final ChannelFutureListener onClose = closed -> channelClosed();

  private final Queue<ByteBuffer> ready = new ConcurrentLinkedQueue<>();
  private final AtomicLong unwritten = new AtomicLong();
  private final AtomicBoolean flushIsDue = new AtomicBoolean();
  private final AtomicBoolean paused = new AtomicBoolean();
  private volatile int limit;
  private long turnStart;

  // Accessed only on the event loop.
  private final List<ByteBuffer> joining = new ArrayList<>();
  private int writes;
  private int inFlight;
  private boolean hasWritten;
  private boolean flushing;
  private boolean complete;
  private boolean stopped;

  private ChunkWriter(Output output, SourceProgress progress, Claim claim, MonoSink<Void> result) {
    super(result.contextView());
    this.claim = claim;
    limit = BufferShare.bytes(claim);
    this.output = output;
    this.progress = progress;
    this.result = result;
    channel = output.channel();
  }

  /**
   * An error of the source is passed on as soon as the channel has taken all chunks before it. If
   * the source fails at once, its schema is dropped, so that the failure can still come first.
   */
  public static Mono<Void> write(
      Flux<ByteBuffer> chunks, Output output, SourceProgress progress, Claim claim) {
    return Mono.create(
        result -> {
          var writer = new ChunkWriter(output, progress, claim, result);
          result.onDispose(writer::stop);
          chunks.subscribe(writer);
        });
  }

  @Override
  protected void onStart() {
    Channels.onLoop(
        channel,
        () -> {
          if (!stopped) {
            channel.closeFuture().addListener(onClose);
            request(1);
          }
        });
  }

  @Override
  protected void onItem(ByteBuffer chunk) {
    boolean first = !flushIsDue.get();
    long now = System.nanoTime();
    if (first) {
      turnStart = now;
    }
    boolean enough =
        unwritten.addAndGet(chunk.remaining()) >= limit || now - turnStart > Channels.TURN_NANOS;
    if (enough) {
      paused.set(true); // before the chunk shows, as the end of its write is what resumes
    }
    ready.add(chunk);
    if (!flushIsDue.getAndSet(true)) {
      channel.eventLoop().execute(this::flush);
    }
    if (!enough) {
      request(1);
    }
  }

  @Override
  protected void onEnd(@Nullable Throwable error) {
    Channels.onLoop(channel, error == null ? this::sourceCompleted : () -> sourceFailed(error));
  }

  private void sourceCompleted() {
    complete = true;
    flush();
  }

  private void sourceFailed(Throwable error) {
    if (hasWritten || progress.hasAnyBatch()) {
      flush(Integer.MAX_VALUE);
    }
    fail(error);
  }

  private void flush() {
    flush(limit + limit / 4 - inFlight); // a little more, to spare the last chunk a second write
  }

  /**
   * Copies and writes at most this many bytes. The limit matters because the copies are in direct
   * memory, and each peer has its own.
   */
  @SuppressWarnings("ReferenceEquality") // the end of a message is one instance
  private void flush(int most) {
    flushIsDue.set(false);
    if (stopped || flushing) {
      return;
    }
    flushing = true;
    int size = 0;
    int room = most;
    for (ByteBuffer chunk = ready.peek(); chunk != null && room > 0; chunk = ready.peek()) {
      int count = Math.min(room, chunk.remaining());
      if (count < chunk.remaining()) {
        joining.add(chunk.slice(chunk.position(), count));
        chunk.position(chunk.position() + count);
      } else if (ready.remove() != Output.END_OF_MESSAGE) {
        joining.add(chunk);
      } else {
        writeJoined(size, true);
        size = 0;
      }
      size += count;
      room -= count;
    }
    if (size > 0) {
      writeJoined(size, false);
    }
    channel.flush();
    flushing = false;
    goOn();
  }

  private void writeJoined(int size, boolean endsMessage) {
    hasWritten = true;
    writes++;
    inFlight += size;
    claim.adjust(size);
    claim.setWriting(true);
    try {
      ByteBuf joined = channel.alloc().ioBuffer(size);
      joining.forEach(joined::writeBytes);
      output.write(joined, endsMessage).addListener(write -> written(size, write.cause()));
    } catch (RuntimeException | OutOfMemoryError e) { // direct memory can run out
      lose(e);
    } finally {
      joining.clear();
    }
  }

  private void written(int size, @Nullable Throwable failure) {
    claim.adjust(-size);
    if (failure != null) {
      lose(failure);
      return;
    }
    claim.moved(size);
    claim.setWriting(--writes > 0);
    inFlight -= size;
    unwritten.addAndGet(-size);
    limit = BufferShare.bytes(claim);
    if (!flushing) {
      goOn();
    }
  }

  private void goOn() {
    if (stopped) {
      return;
    }
    if (complete && writes == 0 && ready.isEmpty()) {
      result.success();
    } else if (inFlight < limit && !ready.isEmpty() && !flushIsDue.getAndSet(true)) {
      Channels.afterOthers(channel.eventLoop(), this::flush);
    } else if (ready.isEmpty() && unwritten.get() < limit && paused.compareAndSet(true, false)) {
      Channels.afterOthers(channel.eventLoop(), () -> request(1));
    }
  }

  /**
   * A peer may close as soon as it reads the end marker, before this writer sees {@code
   * onComplete}. So once the source has ended, a close is no failure: the results of the last
   * writes decide.
   */
  private void channelClosed() {
    if (!progress.hasAllBatches()) {
      lose(null);
    }
  }

  private void lose(@Nullable Throwable cause) {
    fail(new WriteFailure(cause));
  }

  private void fail(Throwable error) {
    if (!stopped) {
      stopped = true;
      result.error(error);
    }
  }

  private void stop() {
    dispose();
    Channels.onLoop(
        channel,
        () -> {
          stopped = true;
          ready.clear();
          channel.closeFuture().removeListener(onClose);
        });
  }

  /** Tells a failure of this channel from one of the source, which may itself be a connection. */
  public static final class WriteFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private WriteFailure(@Nullable Throwable cause) {
      super(null, cause, false, false);
    }
  }
}
