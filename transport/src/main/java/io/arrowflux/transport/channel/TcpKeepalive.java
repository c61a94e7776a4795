package io.arrowflux.transport.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import java.net.SocketOption;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/** Has the kernel probe a quiet socket, which finds a dead host whatever the peer's protocol. */
public final class TcpKeepalive {
  private static final int PROBES = 3;

  /** The largest keepalive time that Linux accepts. */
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
        set(config, ExtendedSocketOptions.TCP_KEEPIDLE, "TCP_KEEPIDLE", PROBES * step);
        set(config, ExtendedSocketOptions.TCP_KEEPINTERVAL, "TCP_KEEPINTVL", step);
        set(config, ExtendedSocketOptions.TCP_KEEPCOUNT, "TCP_KEEPCNT", PROBES);
      }
    } catch (ChannelException alreadyClosed) {
      // The call learns of the close from its channel.
    }
  }

  /** Epoll has options of its own. They go by name here, since its classes may be absent. */
  private static void set(
      ChannelConfig config, SocketOption<Integer> onNio, String onEpoll, int value) {
    if (!config.setOption(NioChannelOption.of(onNio), value)) {
      config.setOption(
          ChannelOption.valueOf("io.netty.channel.epoll.EpollChannelOption#" + onEpoll), value);
    }
  }
}
