package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.channel.Channels;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.DefaultHttp2PingFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2PingFrame;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * Closes a client's connection when it is idle or dead, so that the pool makes another.
 *
 * <p>gRPC's servers end a connection that pings without a call, or more often than every five
 * minutes while they send nothing, and forgive two such pings. This keeps to that.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class Keepalive extends ChannelDuplexHandler {
  /** A ping payload that marks its sender as arrowflux, which accepts any number of pings. */
  static final long OUR_PING = 0x6172_726f_7766_6c78L;

  private static final int SILENT_SECONDS_BEFORE_PING = 5;
  private static final int SECONDS_FOR_AN_ANSWER = 15;
  private static final int SECONDS_BETWEEN_PINGS = 305;
  private static final int IDLE_SECONDS = 60;
  private static final int MOST_PINGS_WITHOUT_DATA = 2;

  private final Http2FrameCodec codec;
  private int silentSeconds;
  private int idleSeconds;
  private int secondsSincePing;
  private int pingsWithoutData;
  private boolean awaitsPong;
  private boolean serverIsOurs;

  /** Whether a call has begun since the server last sent anything. */
  private boolean unanswered;

  private Keepalive(Http2FrameCodec codec) {
    this.codec = codec;
  }

  /** Called on the event loop, as each call begins. */
  static void watch(Channel socket) {
    ChannelHandlerContext codec = socket.pipeline().context(Http2FrameCodec.class);
    if (codec == null) {
      return; // it has closed
    }
    Keepalive keepalive = socket.pipeline().get(Keepalive.class);
    if (keepalive == null) {
      keepalive = new Keepalive((Http2FrameCodec) codec.handler());
      socket.pipeline().addAfter(codec.name(), null, keepalive);
    }
    if (!keepalive.unanswered && !keepalive.awaitsPong) {
      keepalive.silentSeconds = 0;
    }
    keepalive.unanswered = true;
    keepalive.idleSeconds = 0;
  }

  /** It counts ticks and not time, so that a pause of ours is not the server's silence. */
  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    var ticking =
        context.executor().scheduleWithFixedDelay(() -> tick(context), 1, 1, TimeUnit.SECONDS);
    context.channel().closeFuture().addListener(closed -> ticking.cancel(false));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    silentSeconds = 0;
    awaitsPong = false;
    unanswered = false;
    if (frame instanceof Http2DataFrame || frame instanceof Http2HeadersFrame) {
      pingsWithoutData = 0;
    } else if (!serverIsOurs
        && frame instanceof Http2PingFrame ping
        && !ping.ack()
        && ping.content() == OUR_PING) {
      serverIsOurs = true;
      context.writeAndFlush(new DefaultHttp2PingFrame(OUR_PING));
    }
    context.fireChannelRead(frame);
  }

  /**
   * Closes on an I/O error, which Netty would otherwise log. Running calls learn of it from the
   * close.
   */
  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    if (error instanceof IOException) {
      Channels.closeNow(context.channel());
    } else {
      context.fireExceptionCaught(error);
    }
  }

  private void tick(ChannelHandlerContext context) {
    boolean hasCalls = codec.connection().numActiveStreams() > 0;
    idleSeconds = hasCalls ? 0 : idleSeconds + 1;
    silentSeconds++;
    secondsSincePing++;
    boolean silent = silentSeconds >= SILENT_SECONDS_BEFORE_PING;
    if (awaitsPong
        ? secondsSincePing >= SECONDS_FOR_AN_ANSWER
        : !hasCalls && unanswered && silent) {
      Channels.reset(context.channel());
    } else if (idleSeconds >= IDLE_SECONDS) {
      context.close();
    } else if (hasCalls && silent && !awaitsPong && mayPing()) {
      pingsWithoutData =
          secondsSincePing >= SECONDS_BETWEEN_PINGS
              ? Math.max(1, pingsWithoutData)
              : pingsWithoutData + 1;
      secondsSincePing = 0;
      awaitsPong = true;
      context.writeAndFlush(new DefaultHttp2PingFrame(0));
    }
  }

  private boolean mayPing() {
    return serverIsOurs
        || pingsWithoutData == 0
        || secondsSincePing >= SECONDS_BETWEEN_PINGS
        || (unanswered && pingsWithoutData < MOST_PINGS_WITHOUT_DATA);
  }
}
