package io.arrowflux.transport.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/** Has the kernel probe a quiet socket, which finds a dead host whatever the peer's protocol. */
public final class TcpKeepalive {
  private static final int PROBES = 3;

  /** Linux takes no more. */
  private static final int MOST_SECONDS = 32_767;

  private TcpKeepalive() {}

  /** A socket whose keepalive the user has turned on keeps their settings. */
  public static void enable(Channel channel, Duration timeout) {
    Channel socket =
        channel instanceof DuplexChannel || channel.parent() == null ? channel : channel.parent();
    ChannelConfig config = socket.config();
    try {
      if (socket instanceof SocketChannel
          && !Boolean.TRUE.equals(config.getOption(ChannelOption.SO_KEEPALIVE))) {
        int step =
            (int) Math.max(1, Math.min(MOST_SECONDS / PROBES, timeout.toSeconds() / (2 * PROBES)));
        config.setOption(ChannelOption.SO_KEEPALIVE, true);
        config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), PROBES * step);
        config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), step);
        config.setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), PROBES);
      }
    } catch (ChannelException alreadyClosed) {
      // Its call hears of that.
    }
  }
}
