package io.arrowflux.transport.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;

/** Where a {@link ChunkWriter} puts its bytes. */
public interface Output {
  /** Among the chunks, ends a message of the protocol, so that nothing is joined across it. */
  ByteBuffer END_OF_MESSAGE = ByteBuffer.allocate(0).asReadOnlyBuffer();

  Channel channel();

  /** Takes over a buffer and writes it, without a flush. Called on the event loop. */
  ChannelFuture write(ByteBuf bytes, boolean endsMessage);
}
