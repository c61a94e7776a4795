package io.arrowflux.transport.tcp;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;

/**
 * Lets an epoll channel keep writing after its peer has half-closed. Netty 4.2 removes a socket
 * from epoll once it waits for no event, and cannot add it again, so the next write that has to
 * wait fails. A freshly registered channel can wait, so this handler re-registers the channel
 * before each flush.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class EpollRenewal extends ChannelDuplexHandler {
  private boolean renewing;

  private EpollRenewal() {}

  /** For a channel whose input has ended. */
  static void installIfNeeded(Channel channel) {
    if (channel.getClass().getPackageName().equals("io.netty.channel.epoll")) {
      channel.config().setWriteSpinCount(Integer.MAX_VALUE); // else Netty schedules its own flush
      channel.pipeline().addFirst(new EpollRenewal());
    }
  }

  @Override
  public void read(ChannelHandlerContext context) {
    // Ignore the read: the input has ended, and waiting for more would fail as a waiting write
    // does.
  }

  @Override
  public void flush(ChannelHandlerContext context) {
    if (!context.channel().isActive()) {
      context.flush();
    } else if (!renewing) {
      renewing = true;
      context.deregister();
    }
  }

  @Override
  public void channelUnregistered(ChannelHandlerContext context) {
    Channel channel = context.channel();
    if (renewing && channel.isOpen()) {
      channel.eventLoop().register(channel);
      return;
    }
    if (renewing) {
      context.fireChannelInactive(); // Netty's own would come when the handlers are gone
    }
    context.fireChannelUnregistered();
  }

  @Override
  public void channelRegistered(ChannelHandlerContext context) {
    renewing = false;
    context.flush();
  }
}
