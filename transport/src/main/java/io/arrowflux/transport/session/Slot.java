package io.arrowflux.transport.session;

import io.arrowflux.transport.guard.GuardedCall;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * One connection of a server. Records when bytes last moved, and holds back reads and {@code
 * channelActive} until the connection is admitted.
 */
final class Slot extends ChannelDuplexHandler {
  /** Fewer bytes are no progress, so that a trickle cannot keep a slot. */
  private static final int PROGRESS_BYTES = 512;

  final Channel channel;
  final Set<GuardedCall> calls = ConcurrentHashMap.newKeySet(1);
  private volatile long lastProgress = System.nanoTime();
  private volatile boolean hasProgressed;

  // Accessed only on the event loop.
  private long moved;
  private boolean admitted;
  private boolean activeIsDue;
  private boolean readIsDue;

  Slot(Channel channel) {
    this.channel = channel;
  }

  /** The channel's slot and, for an HTTP/2 stream, its connection's slot. Either may be absent. */
  static List<Slot> of(Channel channel) {
    return Stream.iterate(channel, Objects::nonNull, Channel::parent)
        .map(each -> each.pipeline().get(Slot.class))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Called on the event loop. */
  void admit() {
    admitted = true;
    lastProgress = System.nanoTime();
    ChannelHandlerContext context = channel.pipeline().context(this);
    if (context != null && activeIsDue) {
      context.fireChannelActive();
    }
    if (context != null && readIsDue) {
      context.read();
    }
  }

  boolean hasProgressed() {
    return hasProgressed;
  }

  /** The time since the last progress, or 0 while this server keeps the peer waiting. */
  long idleNanos(long now) {
    if (!calls.isEmpty() && calls.stream().anyMatch(GuardedCall::isHeldUp)) {
      lastProgress = now;
    }
    return now - lastProgress;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    activeIsDue = !admitted;
    if (admitted) {
      context.fireChannelActive();
    }
  }

  @Override
  public void read(ChannelHandlerContext context) {
    readIsDue = !admitted;
    if (admitted) {
      context.read();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    note(message);
    context.fireChannelRead(message);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    note(message);
    var unused = context.write(message, promise);
  }

  private void note(Object message) {
    Object content = message instanceof ByteBufHolder frame ? frame.content() : message;
    moved += content instanceof ByteBuf bytes ? bytes.readableBytes() : PROGRESS_BYTES;
    if (moved >= PROGRESS_BYTES) {
      moved = 0;
      lastProgress = System.nanoTime();
      hasProgressed = true;
    }
  }
}
