package io.arrowflux.transport.channel;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;

/**
 * Turns the closing of a socket into a half-close, and drops input until the peer closes too. A
 * socket that is closed with input unread is reset, and the peer loses what it has yet to read.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class Linger extends ChannelDuplexHandler {
  private static final long MOST_BYTES_DROPPED = 64L << 20;

  private final Duration timeout;
  private long dropped;
  private boolean closing;

  Linger(Duration timeout) {
    this.timeout = timeout;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    if (!((DuplexChannel) context.channel()).isInputShutdown()) {
      context.read();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    dropped += message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
    ReferenceCountUtil.release(message);
    if (closing && dropped > MOST_BYTES_DROPPED) {
      context.close();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    context.read();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (closing && event instanceof ChannelInputShutdownEvent) {
      context.close();
    } else {
      context.fireUserEventTriggered(event);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    context.close();
  }

  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    var socket = (DuplexChannel) context.channel();
    if (socket.isInputShutdown()) {
      context.close(promise);
      return;
    }
    socket.closeFuture().addListener(closed -> promise.trySuccess());
    if (!closing) {
      closing = true;
      socket.shutdownOutput();
      Channels.unlessClosedWithin(socket, timeout, context::close);
    }
  }
}
