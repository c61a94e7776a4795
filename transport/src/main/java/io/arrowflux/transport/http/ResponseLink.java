package io.arrowflux.transport.http;

import io.arrowflux.ArrowStream;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.framing.MemoryGate;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.guard.FailureNotice;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.media.MediaTypes;
import io.arrowflux.transport.session.Link;
import io.arrowflux.transport.session.Requests;
import io.arrowflux.transport.session.Verb;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.ByteBuffer;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.netty.NettyOutbound;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;

/** A server's end of one request. A failure is a status until the first byte, and then an abort. */
final class ResponseLink implements Link {
  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Channel channel;
  private final Peer peer;
  private final Verb verb;
  private final Duration timeout;
  private final EncodeOptions encoding;

  /** Completing it has Reactor Netty end the response. */
  private final MonoSink<Void> handled;

  ResponseLink(
      HttpServerRequest request,
      HttpServerResponse response,
      Channel channel,
      Verb verb,
      TransportOptions options,
      MonoSink<Void> handled) {
    this.request = request;
    this.response = response;
    this.channel = channel;
    this.verb = verb;
    this.handled = handled;
    peer = new Peer(ArrowHttp.PROTOCOL, request.remoteAddress());
    timeout = options.stallTimeout();
    encoding = options.encoding();
  }

  static NettyOutbound sendHeaders(HttpServerResponse response, EncodeOptions encoding) {
    return response
        .header(HttpHeaderNames.CONTENT_TYPE, MediaTypes.of(encoding))
        .addHeader(HttpHeaderNames.VARY, "Accept")
        .sendHeaders();
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public Peer peer() {
    return peer;
  }

  @Override
  public Mono<Input> input() {
    return Mono.just(new Input(Inbox.ofRequest(channel, request), Input.End.BODY));
  }

  @Override
  public Flux<ByteBuffer> encode(ArrowStream stream, EncodeOptions options, MemoryGate guard) {
    return Link.super.encode(stream, encoding, guard);
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    if (!response.hasSentHeaders()) {
      if (endsByClosing()) {
        response.chunkedTransfer(false).keepAlive(false);
        Channels.resetOnClose(channel);
      }
      QuietSubscriber.start(sendHeaders(response, encoding)); // if this fails, so does the body
    }
    return channel.write(bytes);
  }

  @Override
  public Mono<Void> finish() {
    if (!response.hasSentHeaders() && response.status().equals(HttpResponseStatus.OK)) {
      response.status(HttpResponseStatus.NO_CONTENT);
    }
    if (endsByClosing()) {
      Channels.lingerOnClose(channel, timeout);
    }
    handled.success();
    return Mono.empty();
  }

  @Override
  public Mono<Void> fail(Verdict verdict, boolean betweenMessages) {
    if (!response.hasSentHeaders()) {
      return refuse(verdict);
    }
    if (!betweenMessages) {
      return Mono.fromRunnable(this::abort);
    }
    // Send a failure marker. Omitting the last chunk would show the failure on HTTP/1.1, but
    // HTTP/1.0, which proxies still speak, has no chunks.
    return Channels.closeAfter(
        channel.write(Unpooled.wrappedBuffer(FailureNotice.orFailureMarker(verdict))), timeout);
  }

  @Override
  public void abort() {
    Channels.reset(channel);
  }

  private boolean endsByClosing() {
    return request.version().equals(HttpVersion.HTTP_1_0);
  }

  /** Many clients read the status only after their whole upload, so the rest of it is dropped. */
  private Mono<Void> refuse(Verdict verdict) {
    if (verb != Verb.SEND) {
      response.keepAlive(false);
      Channels.lingerOnClose(channel, timeout);
    }
    return Requests.refuse(response, verdict.httpStatus(), verdict.text())
        .onErrorComplete()
        .doFinally(signal -> handled.success());
  }
}
