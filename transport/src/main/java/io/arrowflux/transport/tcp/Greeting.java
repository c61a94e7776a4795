package io.arrowflux.transport.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.session.Headers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import java.util.Map;
import java.util.regex.Pattern;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The headers that a client may send before any Arrow data: the line {@code arrowflux 1}, a line
 * {@code name: value} for each, and an empty line. As a handler, it takes one off a server's input.
 */
final class Greeting extends ChannelInboundHandlerAdapter {
  private static final String START = "arrowflux 1";
  private static final int MOST_BYTES = 32 << 10;
  private static final Pattern HEADER = Pattern.compile("(?m)^([\\w.-]+):([ -~]*)$");

  private final Sinks.One<Map<String, String>> headers = Sinks.unsafe().one();
  private final StringBuilder text = new StringBuilder();
  private boolean over;
  private boolean awaited;

  static ByteBuf of(Map<String, String> headers) {
    var all = new StringBuilder(START + "\n");
    headers.forEach((name, value) -> all.append(name).append(": ").append(value).append('\n'));
    return Unpooled.copiedBuffer(all.append('\n'), ISO_8859_1);
  }

  /**
   * Reads until it is known whether the peer greets. It is empty if the peer does not. Called on
   * the event loop.
   */
  Mono<Map<String, String>> await(Channel channel) {
    awaited = true;
    channel.read();
    return headers.asMono();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    var bytes = (ByteBuf) message;
    while (!over && bytes.isReadable()) {
      char next = (char) bytes.getUnsignedByte(bytes.readerIndex());
      if (text.length() < START.length() && next != START.charAt(text.length())) {
        giveBack(context);
      } else {
        bytes.skipBytes(1);
        take(next, context);
      }
    }
    if (bytes.isReadable()) {
      context.fireChannelRead(bytes);
    } else {
      bytes.release();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (awaited && !over) {
      context.read();
    }
    context.fireChannelReadComplete();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
      giveBack(context);
    }
    context.fireUserEventTriggered(event);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    var unused = headers.tryEmitError(Channels.lost(null));
    context.fireChannelInactive();
  }

  private void take(char next, ChannelHandlerContext context) {
    if (next == '\n' && text.charAt(text.length() - 1) == '\n') {
      over = true;
      Map<String, String> found =
          Headers.of(
              HEADER
                  .matcher(text)
                  .results()
                  .map(line -> Map.entry(line.group(1), line.group(2).strip()))
                  .toList());
      text.setLength(0);
      text.trimToSize();
      var unused = headers.tryEmitValue(found);
    } else if (text.length() == MOST_BYTES) {
      giveBack(context);
    } else if (next != '\r') {
      text.append(next);
    }
  }

  /** Passes the bytes consumed so far on as data, because they turned out not to be a greeting. */
  private void giveBack(ChannelHandlerContext context) {
    if (!over) {
      over = true;
      context.fireChannelRead(Unpooled.copiedBuffer(text, ISO_8859_1));
      var unused = headers.tryEmitEmpty();
    }
  }
}
