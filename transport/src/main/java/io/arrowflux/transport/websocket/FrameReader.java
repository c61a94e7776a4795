package io.arrowflux.transport.websocket;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a WebSocket's frames before Reactor Netty does, which would answer the peer's close at
 * once, before the sink has had its say, and queue pongs without limit.
 */
final class FrameReader extends ChannelInboundHandlerAdapter {
  private static final int NO_CODE = -1;

  private final Inbox inbox;
  private final Pings pings;
  private final boolean endsAtEmptyMessage;
  private final Consumer<@Nullable Throwable> onClose;
  private boolean ponging;
  private byte @Nullable [] unansweredPing;

  /**
   * The callback hears of the peer's close frame, with an error unless its code is a normal one.
   */
  FrameReader(
      Inbox inbox, Pings pings, boolean endsAtEmptyMessage, Consumer<@Nullable Throwable> onClose) {
    this.endsAtEmptyMessage = endsAtEmptyMessage;
    this.inbox = inbox;
    this.pings = pings;
    this.onClose = onClose;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (!(message instanceof WebSocketFrame frame)) {
      context.fireChannelRead(message);
      return;
    }
    try {
      read(context, frame);
    } finally {
      frame.release();
    }
  }

  private void read(ChannelHandlerContext context, WebSocketFrame frame) {
    if (frame instanceof CloseWebSocketFrame close) {
      onClose.accept(errorIn(close));
    } else if (frame instanceof PingWebSocketFrame) {
      pings.onPing(frame.content());
      unansweredPing = ByteBufUtil.getBytes(frame.content());
      pong(context);
    } else if (frame instanceof PongWebSocketFrame) {
      pings.onPong(frame.content());
    } else if (!inbox.isDiscarding()) {
      readData(frame);
    }
  }

  private void readData(WebSocketFrame frame) {
    if (frame instanceof TextWebSocketFrame text) {
      inbox.end(
          ArrowException.Kind.NOT_ARROW.because(
              "expected a binary message, found the text \"%.200s\"", text.text()));
    } else if (endsAtEmptyMessage && isEmptyMessage(frame)) {
      inbox.end(null);
    } else {
      inbox.add(frame.content().retain());
    }
  }

  /** While one pong is unwritten, only the latest ping is kept, as RFC 6455 allows. */
  private void pong(ChannelHandlerContext context) {
    if (ponging || unansweredPing == null) {
      return;
    }
    var pong = new PongWebSocketFrame(Unpooled.wrappedBuffer(unansweredPing));
    ponging = true;
    unansweredPing = null;
    context
        .writeAndFlush(pong)
        .addListener(
            written -> {
              ponging = false;
              pong(context);
            });
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    inbox.end(Channels.lost(error));
    Channels.closeNow(context.channel());
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    inbox.end(Channels.lost(null));
    context.fireChannelInactive();
  }

  private static boolean isEmptyMessage(WebSocketFrame frame) {
    return frame instanceof BinaryWebSocketFrame
        && frame.isFinalFragment()
        && !frame.content().isReadable();
  }

  private static @Nullable Throwable errorIn(CloseWebSocketFrame close) {
    int code = close.statusCode();
    if (code == NO_CODE || code == WebSocketCloseStatus.NORMAL_CLOSURE.code()) {
      return null;
    }
    String reason = close.reasonText().isEmpty() ? "" : ": \"" + close.reasonText() + '"';
    return new TransportException(code, "the peer closed the WebSocket with code " + code + reason);
  }
}
