package io.arrowflux.cli;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.MessageToMessageDecoder;
import java.util.List;
import java.util.OptionalInt;
import reactor.netty.ChannelPipelineConfigurer;
import reactor.netty.NettyPipeline;

/**
 * Cuts what a socket brings into chunks of at most a size. It never waits to fill one, since the
 * peer may be waiting too.
 */
final class ChunkCutter extends MessageToMessageDecoder<ByteBuf> {
  private final int size;

  ChunkCutter(int size) {
    super(ByteBuf.class);
    this.size = size;
  }

  static ChannelPipelineConfigurer installer(OptionalInt size) {
    return (observer, channel, address) ->
        size.ifPresent(bytes -> new ChunkCutter(bytes).addTo(channel.pipeline()));
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    while (in.isReadable()) {
      out.add(in.readRetainedSlice(Math.min(size, in.readableBytes())));
    }
  }

  /** Behind TLS, which would join the chunks again. */
  private void addTo(ChannelPipeline pipeline) {
    if (pipeline.get(NettyPipeline.SslHandler) == null) {
      pipeline.addFirst(this);
    } else {
      pipeline.addAfter(NettyPipeline.SslHandler, null, this);
    }
  }
}
