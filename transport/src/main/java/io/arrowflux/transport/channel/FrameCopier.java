package io.arrowflux.transport.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2FrameStream;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.util.HashMap;
import java.util.Map;

/**
 * Copies the HTTP/2 data frames that will wait for their stream. A frame is a slice of a whole read
 * from the socket, so a hundred waiting bytes could otherwise keep a megabyte alive.
 */
final class FrameCopier extends ChannelInboundHandlerAdapter {
  private final Map<Http2FrameStream, Channel> streams = new HashMap<>();

  /** Does nothing unless the channel is an HTTP/2 stream. */
  static void serve(Channel channel) {
    if (channel instanceof Http2StreamChannel stream) {
      Channels.onLoop(stream, () -> install(stream));
    }
  }

  private static void install(Http2StreamChannel stream) {
    ChannelPipeline socket = stream.parent().pipeline();
    ChannelHandlerContext multiplexer = socket.context(Http2MultiplexHandler.class);
    if (multiplexer == null) {
      return; // the connection has closed
    }
    if (socket.get(FrameCopier.class) == null) {
      socket.addBefore(multiplexer.name(), null, new FrameCopier());
    }
    Map<Http2FrameStream, Channel> known = socket.get(FrameCopier.class).streams;
    known.put(stream.stream(), stream);
    stream.closeFuture().addListener(closed -> known.remove(stream.stream()));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof Http2DataFrame frame && !isBeingRead(frame.stream())) {
      context.fireChannelRead(
          new DefaultHttp2DataFrame(
                  Inbox.compacted(frame.content()), frame.isEndStream(), frame.padding())
              .stream(frame.stream()));
    } else {
      context.fireChannelRead(message);
    }
  }

  private boolean isBeingRead(Http2FrameStream stream) {
    Channel channel = streams.get(stream);
    return channel != null && channel.config().isAutoRead();
  }
}
