package io.arrowflux.transport.tcp;

import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import reactor.netty.ChannelPipelineConfigurer;
import reactor.netty.NettyPipeline;

/**
 * Takes a socket's input before Reactor Netty does, which would close the channel when the peer
 * half-closes, and so lose the reply.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class TcpReader extends ChannelInboundHandlerAdapter {
  /** The prefix keeps it behind any handlers that the user adds. */
  private static final String NAME = NettyPipeline.RIGHT + "arrowReader";

  /** One instance, since a client's connection pools are keyed by it. */
  static final ChannelPipelineConfigurer INSTALL = (observer, channel, address) -> install(channel);

  static final ChannelPipelineConfigurer INSTALL_ON_SERVER =
      (observer, channel, address) -> {
        install(channel);
        if (channel.isOpen()) {
          channel.pipeline().addBefore(NAME, NAME + "Greeting", new Greeting());
        }
      };

  private final Inbox inbox;
  private boolean established;

  private TcpReader(Channel channel) {
    inbox = new Inbox(channel);
  }

  static Inbox inboxOf(Channel channel) {
    TcpReader reader = channel.pipeline().get(TcpReader.class);
    if (reader == null) {
      throw Channels.lost(null); // a closed channel has no handlers
    }
    return reader.inbox;
  }

  private static void install(Channel channel) {
    if (channel.isOpen()) {
      channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);

      Channels.useLargeReads(channel);
      Channels.resetOnClose(channel);
      channel.pipeline().addBefore(NettyPipeline.ReactiveBridge, NAME, new TcpReader(channel));
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    established = true;
    context.fireChannelActive();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    inbox.add((ByteBuf) message);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      EpollRenewal.installIfNeeded(context.channel());
    }
    boolean halfClosed =
        event instanceof ChannelInputShutdownEvent
            || (event instanceof SslCloseCompletionEvent tls && tls.isSuccess());
    if (!halfClosed) {
      context.fireUserEventTriggered(event);
    } else if (established) {
      inbox.end(null);
    } else {
      context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    if (established) {
      inbox.end(Channels.lost(error));
      Channels.closeNow(context.channel());
    } else {
      context.fireExceptionCaught(error); // fails the client's connect, with TLS's own reason
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    inbox.end(Channels.lost(null));
    context.fireChannelInactive();
  }
}
