package io.arrowflux.transport.websocket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.channel.Pulse;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import java.time.Duration;

/**
 * Detects a dead WebSocket peer. An arrowflux peer sends pings even while it does not read, and
 * states their interval. Any other peer may pause with a ping unread behind the data, so it must
 * answer only when it has read all the data.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class Pings implements Pulse.Rhythm {
  private static final String OURS = "arrowflux ";

  private final Channel channel;
  private final Inbox inbox;
  private final String prefix;
  private final Pulse pulse;

  private boolean stopped;
  private boolean peerIsOurs;
  private long writes;
  private long writesReadByPeer = -1;

  Pings(Channel channel, Inbox inbox, Duration timeout) {
    this.channel = channel;
    this.inbox = inbox;
    prefix = OURS + Pulse.intervalFor(timeout).toMillis() + " ";
    pulse = Pulse.start(channel, timeout, this);
  }

  void noteWrite() {
    writes++;
  }

  /** No frame may follow a close frame, so neither end beats any more once one has passed. */
  void stop() {
    stopped = true;
  }

  void onPing(ByteBuf payload) {
    String[] words = payload.toString(US_ASCII).split(" ", -1);
    Duration interval =
        words.length == 3 && OURS.startsWith(words[0] + " ") ? Pulse.parseInterval(words[1]) : null;
    if (interval != null) {
      peerIsOurs = true;
      pulse.allowFor(interval);
    }
  }

  void onPong(ByteBuf payload) {
    if (payload.toString(US_ASCII).equals(prefix + writes)) {
      writesReadByPeer = writes;
    }
  }

  @Override
  public void beat(ChannelHandlerContext raw) {
    if (!stopped) {
      channel.writeAndFlush(
          new PingWebSocketFrame(Unpooled.copiedBuffer(prefix + writes, US_ASCII)));
    }
  }

  @Override
  public boolean isDue(boolean heard) {
    return !stopped && channel.config().isAutoRead() && (peerIsOurs || writesReadByPeer == writes);
  }

  @Override
  public void onSilence(TransportException reason) {
    inbox.end(reason);
  }
}
