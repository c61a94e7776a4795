package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Pulse;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2PingFrame;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2PingFrame;
import java.time.Duration;

/**
 * Finds a dead client of a Flight server. It pings once, and goes on only if the client says that
 * it is ours: a proxy such as nginx answers no ping while its own client pauses.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
public final class ServerPings extends ChannelInboundHandlerAdapter implements Pulse.Rhythm {
  private final Channel socket;
  private final Duration timeout;
  private boolean clientIsOurs;

  private ServerPings(Channel socket, Duration timeout) {
    this.socket = socket;
    this.timeout = timeout;
  }

  /** Called on the event loop, as each call begins. */
  public static void watch(Channel socket, Duration timeout) {
    ChannelHandlerContext codec = socket.pipeline().context(Http2FrameCodec.class);
    if (codec != null && socket.pipeline().get(ServerPings.class) == null) {
      socket.pipeline().addAfter(codec.name(), null, new ServerPings(socket, timeout));
      socket.writeAndFlush(new DefaultHttp2PingFrame(Keepalive.OUR_PING));
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    if (!clientIsOurs
        && frame instanceof Http2PingFrame ping
        && !ping.ack()
        && ping.content() == Keepalive.OUR_PING) {
      clientIsOurs = true;
      var unused = Pulse.start(socket, timeout, this);
    }
    context.fireChannelRead(frame);
  }

  @Override
  public void beat(ChannelHandlerContext raw) {
    if (hasCalls()) {
      socket.writeAndFlush(new DefaultHttp2PingFrame(0));
    }
  }

  @Override
  public boolean isDue(boolean heard) {
    return hasCalls();
  }

  @Override
  public void onSilence(TransportException reason) {
    // Each call hears that its connection is lost.
  }

  /**
   * A connection without calls is not pinged, since pings would keep the connection limit from
   * seeing it as idle.
   */
  private boolean hasCalls() {
    Http2FrameCodec codec = socket.pipeline().get(Http2FrameCodec.class);
    return codec != null && codec.connection().numActiveStreams() > 0;
  }
}
