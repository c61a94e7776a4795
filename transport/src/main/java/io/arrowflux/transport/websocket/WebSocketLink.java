package io.arrowflux.transport.websocket;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.session.ClientLink;
import io.arrowflux.transport.session.Verb;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.NettyPipeline;

/** Either end of a WebSocket. The code in each end's close frame says how the call went. */
@SuppressWarnings("FutureReturnValueIgnored") // a failure shows as the closing of the channel
final class WebSocketLink implements ClientLink {
  static final String PROTOCOL = "websocket";

  /** What Netty's and many other readers accept by default. */
  private static final int LARGEST_FRAME = 64 << 10;

  private static final int LONGEST_REASON = 123;

  private final Channel channel;
  private final Peer peer;
  private final Verb verb;
  private final Messages messages;
  private final Duration timeout;
  private final Inbox inbox;
  private final Pings pings;
  private boolean inMessage;
  private boolean requestEnded;
  private boolean closeSent;
  private volatile @Nullable Throwable peerError;

  /** To be made on the event loop, as the handshake ends. */
  WebSocketLink(Channel channel, Verb verb, Messages messages, TransportOptions options) {
    this.channel = channel;
    this.verb = verb;
    this.messages = messages;
    peer = new Peer(PROTOCOL, channel.remoteAddress());
    timeout = options.stallTimeout();
    inbox = new Inbox(channel);
    pings = new Pings(channel, inbox, options.peerTimeout());
    String decoder = channel.pipeline().context(WebSocket13FrameDecoder.class).name();
    channel
        .pipeline()
        .addBefore(decoder, null, new FrameSplitter())
        .addBefore(
            NettyPipeline.ReactiveBridge,
            null,
            new FrameReader(
                inbox,
                pings,
                verb == Verb.EXCHANGE && messages == Messages.SELF_CONTAINED,
                this::peerClosed));
    if (verb == Verb.SEND) {
      inbox.cancel();
    }
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public Peer peer() {
    return peer;
  }

  /** One-way input is read up to the close, so that no message of either layout is dropped. */
  @Override
  public Mono<Input> input() {
    boolean awaitsReply = verb == Verb.EXCHANGE && messages == Messages.CONTINUOUS;
    return Mono.just(new Input(inbox, awaitsReply ? Input.End.MARKER : Input.End.CLOSE));
  }

  @Override
  public Flux<ByteBuffer> encode(ArrowStream stream, EncodeOptions options, MemoryGate guard) {
    if (messages == Messages.CONTINUOUS) {
      return ClientLink.super.encode(stream, options, guard);
    }
    return stream
        .batches()
        .map(Flux::just)
        .defaultIfEmpty(Flux.empty())
        .map(
            batch ->
                ClientLink.super
                    .encode(ArrowStream.of(stream.schema(), batch), options, guard)
                    .concatWithValues(END_OF_MESSAGE))
        // Pass an error on as an item, or it would overtake the last message. Without hide(),
        // concatMap would throw an Error instead of signalling it.
        .onErrorResume(error -> Mono.just(Flux.<ByteBuffer>error(error).hide()))
        .concatMap(message -> message, 0);
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    try {
      if (closeSent) {
        return channel.newFailedFuture(new ClosedChannelException());
      }
      while (bytes.readableBytes() > LARGEST_FRAME) {
        writeFrame(bytes.readRetainedSlice(LARGEST_FRAME), false);
      }
      return writeFrame(bytes.retainedSlice(), endsMessage);
    } finally {
      bytes.release();
    }
  }

  @Override
  public Throwable lost(@Nullable Throwable cause) {
    return Objects.requireNonNullElseGet(peerError, () -> Channels.lost(cause));
  }

  /**
   * Ends the request. In an exchange, a close frame would end the reply too, so a self-contained
   * request ends with an empty message.
   */
  @Override
  public void endRequest() {
    requestEnded = true;
    if (verb == Verb.SEND) {
      writeClose(WebSocketCloseStatus.NORMAL_CLOSURE.code(), "");
    } else if (messages == Messages.SELF_CONTAINED) {
      write(Unpooled.EMPTY_BUFFER, true);
    }
    channel.flush();
  }

  @Override
  public Mono<Void> acceptance() {
    return inbox.discard();
  }

  @Override
  public Mono<Void> finish() {
    return close(WebSocketCloseStatus.NORMAL_CLOSURE.code(), "");
  }

  @Override
  public Mono<Void> fail(Verdict verdict, boolean betweenMessages) {
    return close(verdict.closeCode(), verdict.text());
  }

  @Override
  public void abort() {
    Channels.reset(channel);
    inbox.cancel();
  }

  private ChannelFuture writeFrame(ByteBuf payload, boolean endsMessage) {
    boolean last = endsMessage || messages == Messages.CONTINUOUS;
    WebSocketFrame frame =
        inMessage
            ? new ContinuationWebSocketFrame(last, 0, payload)
            : new BinaryWebSocketFrame(last, 0, payload);
    inMessage = !last;
    pings.noteWrite();
    return channel.write(frame);
  }

  /**
   * Handles the peer's close frame. A normal close ends the peer's stream cleanly, but fails a
   * stream that this end is still sending.
   */
  private void peerClosed(@Nullable Throwable error) {
    peerError = error;
    pings.stop();
    inbox.end(error);
    if (verb != Verb.RECEIVE && !requestEnded && !closeSent) {
      writeClose(WebSocketCloseStatus.ENDPOINT_UNAVAILABLE.code(), "")
          .addListener(ChannelFutureListener.CLOSE);
      channel.flush();
      Channels.unlessClosedWithin(channel, timeout, () -> Channels.reset(channel));
    }
  }

  private Mono<Void> close(int code, String reason) {
    inbox.cancel();
    return Channels.closeAfter(writeClose(code, reason), timeout);
  }

  private ChannelFuture writeClose(int code, String reason) {
    if (closeSent) {
      return channel.write(Unpooled.EMPTY_BUFFER);
    }
    closeSent = true;
    pings.stop();
    return channel.write(new CloseWebSocketFrame(code, shortened(reason)));
  }

  private static String shortened(String reason) {
    var text = CharBuffer.wrap(reason);
    StandardCharsets.UTF_8.newEncoder().encode(text, ByteBuffer.allocate(LONGEST_REASON), true);
    return reason.substring(0, text.position());
  }
}
