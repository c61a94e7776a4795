package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.channel.Channels;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameListenerDecorator;
import io.netty.handler.codec.http2.Http2Headers;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adapts a server's connection to gRPC's clients, as soon as it turns out to speak HTTP/2. */
final class ServerConnection extends ChannelOutboundHandlerAdapter {
  /**
   * Stop looking for HTTP/2 after this many writes. A TLS handshake and HTTP/2's settings take
   * fewer.
   */
  private static final int MOST_WRITES = 16;

  private static final Pattern ONE_HOST = Pattern.compile("(\\[[^]]*]|[^:,]*)(:\\d{1,5})?");

  private int writes;

  /**
   * Detects HTTP/2 on a write. Netty adds the codec during a read, but the codec writes its
   * settings before it handles any call.
   */
  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    Http2FrameCodec codec = context.pipeline().get(Http2FrameCodec.class);
    if (codec != null) {
      adapt(codec, context.pipeline());
    }
    if (codec != null || ++writes == MOST_WRITES) {
      context.pipeline().remove(this);
    }
    var unused = context.write(message, promise);
  }

  private static void adapt(Http2FrameCodec codec, ChannelPipeline pipeline) {
    codec
        .decoder()
        .frameListener(
            new Http2FrameListenerDecorator(codec.decoder().frameListener()) {
              /**
               * A client with several addresses names them all, which Reactor Netty would refuse.
               */
              @Override
              public void onHeadersRead(
                  ChannelHandlerContext context,
                  int stream,
                  Http2Headers headers,
                  int dependency,
                  short weight,
                  boolean exclusive,
                  int padding,
                  boolean last)
                  throws Http2Exception {
                CharSequence authority = headers.authority();
                if (authority != null && !ONE_HOST.matcher(authority).matches()) {
                  Matcher first = ONE_HOST.matcher(authority);
                  headers.authority(first.lookingAt() ? first.group() : "");
                }
                super.onHeadersRead(
                    context, stream, headers, dependency, weight, exclusive, padding, last);
              }
            });
    pipeline.addLast(
        new ChannelInboundHandlerAdapter() {
          /**
           * Closes on an I/O error, which Netty would otherwise log. Running calls learn of it from
           * the close.
           */
          @Override
          public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
            if (error instanceof IOException) {
              Channels.closeNow(context.channel());
            } else {
              context.fireExceptionCaught(error);
            }
          }
        });
  }
}
