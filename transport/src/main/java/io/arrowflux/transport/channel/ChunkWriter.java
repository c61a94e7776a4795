package io.arrowflux.transport.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.util.context.Context;

/**
 * Writes chunks to a channel, and completes only once the last is written.
 *
 * <p>Chunks may come on any thread. Those that have come by the event loop's next task are joined
 * and flushed together, so a busy source costs few system calls and a quiet one no delay. At most a
 * {@link BufferShare} and one chunk are unwritten at any time.
 */
public final class ChunkWriter extends BaseSubscriber<ByteBuffer> {
  /** How long a source that computes on the event loop may run before others get their turn. */
  private static final long TURN_NANOS = 1_000_000;

  private final Output output;
  private final Channel channel;
  private final Progress progress;
  private final MonoSink<Void> result;
  private final ChannelFutureListener onClose = closed -> channelClosed();

  private final Queue<ByteBuffer> ready = new ConcurrentLinkedQueue<>();
  private final AtomicLong unwritten = new AtomicLong();
  private final AtomicBoolean flushIsDue = new AtomicBoolean();
  private final AtomicBoolean paused = new AtomicBoolean();
  private volatile int limit = BufferShare.bytes();
  private long turnStart;

  // The event loop's own.
  private final List<ByteBuffer> joining = new ArrayList<>();
  private @Nullable ChannelFuture lastWrite;
  private boolean stopped;

  private ChunkWriter(Output output, Progress progress, MonoSink<Void> result) {
    this.output = output;
    this.progress = progress;
    this.result = result;
    channel = output.channel();
  }

  /**
   * An error of the source is passed on as soon as the channel has taken all chunks before it. If
   * the source fails at once, its schema is dropped, so that the failure can still come first.
   */
  public static Mono<Void> write(Flux<ByteBuffer> chunks, Output output, Progress progress) {
    return Mono.create(
        result -> {
          var writer = new ChunkWriter(output, progress, result);
          result.onDispose(writer::stop);
          chunks.subscribe(writer);
        });
  }

  @Override
  public Context currentContext() {
    return Context.of(result.contextView());
  }

  @Override
  protected void hookOnSubscribe(Subscription subscription) {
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
  protected void hookOnNext(ByteBuffer chunk) {
    boolean first = !flushIsDue.get();
    long now = System.nanoTime();
    if (first) {
      turnStart = now;
    }
    boolean enough =
        unwritten.addAndGet(chunk.remaining()) >= limit || now - turnStart > TURN_NANOS;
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
  protected void hookOnComplete() {
    Channels.onLoop(
        channel,
        () -> {
          flush();

          Objects.requireNonNullElse(lastWrite, channel.newSucceededFuture())
              .addListener(
                  write -> {
                    if (write.isSuccess()) {
                      result.success();
                    }
                  });
        });
  }

  @Override
  protected void hookOnError(Throwable error) {
    Channels.onLoop(
        channel,
        () -> {
          if (lastWrite != null || progress.hasAnyBatch()) {
            flush();
          }
          fail(error);
        });
  }

  @SuppressWarnings("ReferenceEquality") // the end of a message is one instance
  private void flush() {
    flushIsDue.set(false);
    if (stopped || ready.isEmpty()) {
      return;
    }
    int size = 0;
    for (ByteBuffer chunk = ready.poll(); chunk != null; chunk = ready.poll()) {
      if (chunk == Output.END_OF_MESSAGE) {
        writeJoined(size, true);
        size = 0;
      } else {
        joining.add(chunk);
        size += chunk.remaining();
      }
    }
    if (size > 0) {
      writeJoined(size, false);
    }
    channel.flush();
  }

  private void writeJoined(int size, boolean endsMessage) {
    try {
      ByteBuf joined = channel.alloc().ioBuffer(size);
      joining.forEach(joined::writeBytes);
      lastWrite =
          output.write(joined, endsMessage).addListener(write -> written(size, write.cause()));
    } catch (RuntimeException | OutOfMemoryError e) { // direct memory can run out
      lose(e);
    } finally {
      joining.clear();
    }
  }

  private void written(int size, @Nullable Throwable failure) {
    if (failure != null) {
      lose(failure);
      return;
    }
    limit = BufferShare.bytes();
    if (unwritten.addAndGet(-size) < limit && paused.compareAndSet(true, false)) {
      // Unlike a plain task, a scheduled one lets the loop serve its other sockets first.
      var unused = channel.eventLoop().schedule(() -> request(1), 0, TimeUnit.NANOSECONDS);
    }
  }

  /**
   * A peer may close on reading the end marker, before its completion has come here. So once the
   * source has ended, it is for the last writes to say whether the stream got out.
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
    cancel();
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
