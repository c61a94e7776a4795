package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.channel.Output;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.HttpConversionUtil;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.FutureMono;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/**
 * A server's end of one call. It ends the response itself, so Reactor Netty's handler never does.
 */
public final class ServerStream implements Output {
  private static final long MILLIS_TO_GATHER_HEADERS = 100;

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Channel channel;
  private final Consumer<HttpHeaders> addHeaders;
  private boolean ended;

  /** Called on the event loop. {@code addHeaders} is called before the first byte goes out. */
  public ServerStream(
      HttpServerRequest request,
      HttpServerResponse response,
      Channel channel,
      Consumer<HttpHeaders> addHeaders) {
    this.request = request;
    this.response = response;
    this.channel = channel;
    this.addHeaders = addHeaders;
    Window.widenConnectionOf(channel);
  }

  public Flux<ByteBuffer> input(GuardedCall streams) {
    return Window.moving(Inbox.ofRequest(channel, request), channel, streams);
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    sendHeaders();
    return channel.write(bytes);
  }

  /**
   * Sends the status behind all that was written, or resets a peer that does not take it in time.
   */
  public Mono<Void> end(
      int status, String message, Consumer<HttpHeaders> addTrailers, Duration timeout) {
    return Mono.<ChannelFuture>create(
            written ->
                Channels.onLoop(
                    channel, () -> written.success(writeTrailers(status, message, addTrailers))))
        .flatMap(FutureMono::from)
        .timeout(timeout)
        .doOnSuccess(written -> stopTheRequest())
        .doOnError(error -> Channels.reset(channel))
        .onErrorComplete();
  }

  private ChannelFuture writeTrailers(
      int status, String message, Consumer<HttpHeaders> addTrailers) {
    if (!channel.isActive()) {
      return channel.newSucceededFuture();
    }
    if (!response.hasSentHeaders()) {
      var only = new DefaultHttpHeaders();
      addHeaders.accept(only);
      if (only.isEmpty()) {
        return writeTrailersOnly(statusIn(only, status, message, addTrailers));
      }
    }
    sendHeaders();
    var last = new DefaultLastHttpContent();
    statusIn(last.trailingHeaders(), status, message, addTrailers);
    return channel.writeAndFlush(last);
  }

  private static HttpHeaders statusIn(
      HttpHeaders trailers, int status, String message, Consumer<HttpHeaders> addTrailers) {
    addTrailers.accept(trailers.setInt(GrpcHeaders.STATUS, status));
    return message.isEmpty()
        ? trailers
        : trailers.set(GrpcHeaders.MESSAGE, GrpcHeaders.escape(message));
  }

  /** gRPC's clients retry a call only if its status comes in the one and only frame. */
  private ChannelFuture writeTrailersOnly(HttpHeaders trailers) {
    ended = true;
    Http2Headers frame =
        new DefaultHttp2Headers()
            .status(HttpResponseStatus.OK.codeAsText())
            .set(HttpHeaderNames.CONTENT_TYPE, GrpcHeaders.CONTENT_TYPE);
    HttpConversionUtil.toHttp2Headers(trailers, frame);
    return channel
        .pipeline()
        .firstContext()
        .writeAndFlush(new DefaultHttp2HeadersFrame(frame, true));
  }

  /** Sends the headers soon, whether or not a message follows. More may be added until then. */
  public void sendHeadersSoon() {
    Runnable send =
        () -> {
          if (!ended && channel.isActive()) {
            sendHeaders();
            channel.flush();
          }
        };
    var unused =
        channel.eventLoop().schedule(send, MILLIS_TO_GATHER_HEADERS, TimeUnit.MILLISECONDS);
  }

  private void sendHeaders() {
    if (!response.hasSentHeaders()) {
      addHeaders.accept(response.responseHeaders());
      response
          .header(HttpHeaderNames.CONTENT_TYPE, GrpcHeaders.CONTENT_TYPE)
          .header(GrpcHeaders.ACCEPT_ENCODING, "gzip");
      QuietSubscriber.start(response.sendHeaders()); // if this fails, so does the body
    }
  }

  /**
   * Resets an unfinished request with NO_ERROR, as HTTP/2 asks of a server that has answered
   * without needing the rest.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the call is over either way
  private void stopTheRequest() {
    if (((Http2StreamChannel) channel).stream().state().remoteSideOpen()) {
      channel.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.NO_ERROR));
    }
    channel.close();
  }
}
