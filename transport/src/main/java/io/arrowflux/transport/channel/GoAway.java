package io.arrowflux.transport.channel;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2GoAwayFrame;
import io.netty.handler.codec.http2.DefaultHttp2PingFrame;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2PingFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import reactor.core.publisher.Mono;

/** Tells the peer of an HTTP/2 connection to make its next calls elsewhere. */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
public final class GoAway {
  private static final long PING = 0x676f_6177_6179L;

  private GoAway() {}

  public static boolean speaksHttp2(Channel channel) {
    return channel.pipeline().get(Http2FrameCodec.class) != null;
  }

  /**
   * Sends GOAWAY and then a ping. Completes when the ping is answered or the connection closes. The
   * answer follows any calls that the peer started before it saw the GOAWAY, so those have all
   * arrived.
   */
  public static Mono<Void> announce(Channel socket) {
    return Mono.create(
        heard ->
            Channels.onLoop(
                socket,
                () -> {
                  ChannelHandlerContext codec = socket.pipeline().context(Http2FrameCodec.class);
                  if (codec == null) {
                    heard.success();
                    return;
                  }
                  socket.closeFuture().addListener(closed -> heard.success());
                  socket
                      .pipeline()
                      .addAfter(
                          codec.name(),
                          null,
                          new ChannelInboundHandlerAdapter() {
                            @Override
                            public void channelRead(ChannelHandlerContext context, Object frame) {
                              if (frame instanceof Http2PingFrame pong
                                  && pong.ack()
                                  && pong.content() == PING) {
                                heard.success();
                              }
                              context.fireChannelRead(frame);
                            }
                          });
                  if (!((Http2FrameCodec) codec.handler()).connection().goAwaySent()) {
                    socket.write(
                        new DefaultHttp2GoAwayFrame(Http2Error.NO_ERROR)
                            .setExtraStreamIds(Integer.MAX_VALUE));
                  }
                  socket.writeAndFlush(new DefaultHttp2PingFrame(PING));
                }));
  }

  /**
   * Refuses this call and all later ones, so that the client retries them. Uses GOAWAY, because
   * gRPC's C core would report a REFUSED_STREAM to its user. Called on the event loop.
   */
  public static void refuse(Http2StreamChannel stream) {
    endAfter(stream.parent(), Math.max(0, stream.stream().id() - 2));
    stream.close();
  }

  /** Before a close: says that no call is served beyond those that have arrived. */
  public static void conclude(Channel socket) {
    endAfter(socket, Integer.MAX_VALUE);
  }

  private static void endAfter(Channel socket, int lastServed) {
    ChannelHandlerContext context = socket.pipeline().context(Http2FrameCodec.class);
    if (context == null) {
      return;
    }
    var codec = (Http2FrameCodec) context.handler();
    Http2Connection connection = codec.connection();
    int last = Math.min(lastServed, connection.remote().lastStreamCreated());
    if (!connection.goAwaySent() || last < connection.remote().lastStreamKnownByPeer()) {
      codec.goAway(
          context, last, Http2Error.NO_ERROR.code(), Unpooled.EMPTY_BUFFER, context.newPromise());
      context.flush();
    }
  }
}
