package io.arrowflux.transport.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollTcpInfo;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;

/** Asks the kernel about a connection that Netty has no news of. For the channel's event loop. */
public final class SocketProbe {
  private static final int PROBES_PER_LOOK = 10;

  private final Channel channel;
  private int firstUnsent;
  private long sentOfFirst;
  private int probes;
  private boolean lost;

  public SocketProbe(Channel channel) {
    this.channel = channel;
  }

  /**
   * How much of an unfinished write the socket has taken since the last call. Linux calls a socket
   * writable only when a third of its buffer is free, which hides a steady reader for seconds. A
   * write that is tried anyway succeeds as soon as there is any room.
   */
  public long bytesTaken() {
    if (channel.unsafe() instanceof AbstractNioChannel.NioUnsafe socket) {
      socket.forceFlush();
    } else if (channel.getClass().getSimpleName().equals("EpollSocketChannel")) {
      return Epoll.bytesJustSent(channel);
    }
    ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
    if (unsent == null) {
      return 0;
    }
    int first = System.identityHashCode(unsent.current());
    long before = first == firstUnsent ? sentOfFirst : 0;
    firstUnsent = first;
    sentOfFirst = unsent.currentProgress();
    return Math.max(0, sentOfFirst - before);
  }

  /** Netty hears of a reset only by reading, which it does not do under backpressure. */
  public boolean hasLostItsPeer() {
    lost |= !channel.isActive() || (++probes % PROBES_PER_LOOK == 0 && isReset());
    return lost;
  }

  /**
   * Detects a reset without reading: a selector reports OP_CONNECT for a connected socket only if
   * the socket has an error.
   */
  private boolean isReset() {
    if (channel instanceof Http2StreamChannel stream) { // it stays open until its frames are read
      return stream.stream().state() == Http2Stream.State.CLOSED;
    }
    if (!(channel.unsafe() instanceof AbstractNioChannel.NioUnsafe socket)) {
      return false;
    }
    try (Selector selector = Selector.open()) {
      socket.ch().register(selector, SelectionKey.OP_CONNECT);
      return selector.selectNow() > 0;
    } catch (IOException cannotTell) {
      return false;
    }
  }

  /** Epoll's channel cannot be made to try a write, but it tells when TCP last sent something. */
  private static final class Epoll {
    private static final long RECENT_MILLIS = 500;

    static long bytesJustSent(Channel channel) {
      try {
        EpollTcpInfo tcp = ((EpollSocketChannel) channel).tcpInfo();
        return tcp.lastDataSent() < RECENT_MILLIS && tcp.retransmits() == 0 ? tcp.sndMss() : 0;
      } catch (ChannelException closed) {
        return 0;
      }
    }
  }
}
