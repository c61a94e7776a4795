package io.arrowflux.transport.channel;

import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.FutureMono;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.transport.Transport;

/** Sets up and closes channels so that the peer can tell a failure from the end of the data. */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
public final class Channels {
  /** How long a source that computes on an event loop may run before others get their turn. */
  public static final long TURN_NANOS = 1_000_000;

  private Channels() {}

  /** Unlike a plain task, a scheduled one lets the loop serve its sockets first. */
  public static void afterOthers(EventLoop loop, Runnable task) {
    loop.schedule(task, 0, TimeUnit.NANOSECONDS);
  }

  /**
   * Chooses NIO, which is no slower than epoll. In Netty 4.2.20 to 4.2.22, epoll fails when a peer
   * half-closes while a write is waiting. On a user's own epoll loops, {@code EpollRenewal} works
   * around that. Domain sockets keep what they have, since they may need the native transport.
   */
  public static <T extends Transport<T, ?>> T onNio(
      T transport, @Nullable Supplier<? extends SocketAddress> address) {
    return address == null || address.get() instanceof InetSocketAddress
        ? transport.runOn(transport.configuration().loopResources(), false)
        : transport;
  }

  /** The channel of a request or response, if it is Reactor Netty's. */
  public static @Nullable Channel of(@Nullable Object message) {
    return message instanceof Connection connection ? connection.channel() : null;
  }

  /** Must come before the channel's first read. */
  public static void useLargeReads(Channel channel) {
    channel.config().setRecvByteBufAllocator(new ReadSizes());
  }

  /**
   * Makes every close a TCP reset, even the kernel's when this process dies, unless {@link
   * #lingerOnClose} is called first.
   */
  public static void resetOnClose(Channel channel) {
    setLinger(channel, 0);
  }

  /**
   * Closes at once with a TCP reset and without TLS's close_notify, so that the peer cannot take
   * the stream for finished.
   */
  public static void reset(Channel channel) {
    resetOnClose(channel);
    closeNow(channel);
  }

  /**
   * Resets the channel of a peer that does not read. An HTTP/2 stream's unsent data stays queued on
   * its connection, so the connection is reset too if it sends nothing within {@code patience}.
   */
  public static void evict(Channel channel, Duration patience) {
    if (channel instanceof Http2StreamChannel) {
      channel.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.ENHANCE_YOUR_CALM));
    }
    reset(channel);
    ChannelOutboundBuffer unsent =
        channel instanceof Http2StreamChannel ? channel.parent().unsafe().outboundBuffer() : null;
    if (unsent != null && !unsent.isEmpty()) {
      Object first = unsent.current();
      long progress = unsent.currentProgress();
      unlessClosedWithin(
          channel.parent(),
          patience,
          () -> {
            @SuppressWarnings("ReferenceEquality") // buffers are equal by their contents
            boolean stuck = unsent.current() == first && unsent.currentProgress() == progress;
            if (stuck) {
              reset(channel.parent());
            }
          });
    }
  }

  /** Closes at once, passing by the handlers that would delay it. */
  public static void closeNow(Channel channel) {
    ChannelHandlerContext first = channel.pipeline().firstContext();
    if (first != null) {
      first.close();
    }
  }

  /**
   * Makes the next close a half-close that waits for the peer (see {@link Linger}), and drops all
   * input from now on.
   */
  public static void lingerOnClose(Channel channel, Duration timeout) {
    setLinger(channel, -1);
    if (channel instanceof DuplexChannel && channel.isActive()) {
      channel.pipeline().addFirst(new Linger(timeout));
    }
  }

  /** Closes so that the peer can read all that was written. */
  public static void closeGently(Channel channel, Duration timeout) {
    lingerOnClose(channel, timeout);
    channel.close();
  }

  /**
   * Flushes a last write and closes gently, or resets if the peer does not take it in time.
   * Completes when either has happened.
   */
  public static Mono<Void> closeAfter(ChannelFuture write, Duration timeout) {
    Channel channel = write.channel();
    channel.flush();
    return FutureMono.from(write)
        .timeout(timeout)
        .doOnSuccess(written -> closeGently(channel, timeout))
        .doOnError(error -> reset(channel))
        .onErrorComplete();
  }

  public static void unlessClosedWithin(Channel channel, Duration timeout, Runnable action) {
    var timer =
        channel
            .eventLoop()
            .schedule(action, TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    channel.closeFuture().addListener(closed -> timer.cancel(false));
  }

  /** Completes once the channel's event loop has polled its sockets again, or has stopped. */
  public static Mono<Void> nextTurn(Channel channel) {
    // Scheduled from another thread, the task might run before the next poll.
    return Mono.<Void>create(
            turn ->
                onLoop(
                    channel,
                    () ->
                        channel
                            .eventLoop()
                            .schedule(() -> {}, 0, TimeUnit.NANOSECONDS)
                            .addListener(done -> turn.success())))
        .onErrorComplete();
  }

  public static void onLoop(Channel channel, Runnable task) {
    if (channel.eventLoop().inEventLoop()) {
      task.run();
    } else {
      channel.eventLoop().execute(task);
    }
  }

  /**
   * An HTTP request's body, failed unless it is whole. Reactor Netty completes one that it
   * discards, as it does after a malformed chunk. It may also repeat an error, on any thread, when
   * it lets go of the request.
   */
  public static <T> Flux<T> body(Flux<T> chunks, Object request) {
    Mono<T> end =
        Mono.defer(
            () ->
                request instanceof ChannelOperations<?, ?> reader && reader.isInboundCancelled()
                    ? Mono.error(lost(null))
                    : Mono.empty());
    return QuietSubscriber.endingOnce(chunks).onErrorMap(Channels::lost).concatWith(end);
  }

  /** The error for a connection that ended before its stream did. */
  public static TransportException lost(@Nullable Throwable cause) {
    String why = cause == null || cause.getMessage() == null ? "" : ": " + cause.getMessage();
    return new TransportException(
        TransportException.Kind.CONNECTION_LOST,
        "the connection was lost before the end of the stream" + why,
        cause);
  }

  private static void setLinger(Channel channel, int seconds) {
    try {
      channel.config().setOption(ChannelOption.SO_LINGER, seconds);
    } catch (ChannelException alreadyClosed) {
      // The channel is already closed, so the option no longer matters.
    }
  }
}
