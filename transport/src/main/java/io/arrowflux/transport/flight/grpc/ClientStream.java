package io.arrowflux.transport.flight.grpc;

import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.channel.Inbox;
import io.arrowflux.transport.channel.Output;
import io.arrowflux.transport.guard.GuardedCall;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2ResetFrame;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.FutureMono;
import reactor.netty.NettyPipeline;
import reactor.netty.http.client.HttpClient;

/** A client's end of one call. Reactor Netty opens the stream, and the response is read here. */
public final class ClientStream implements Output {
  /** Gives the meaning of what comes around the messages. Null lets the call go on, or end well. */
  public interface Judge {
    @Nullable Throwable onHead(HttpResponse head);

    @Nullable Throwable onTrailers(HttpHeaders trailers);

    /** With the code, if the server has reset the stream. */
    Throwable onLoss(@Nullable Http2Error reset, @Nullable Throwable cause);
  }

  private final Channel channel;
  private final Inbox inbox;
  private final Disposable request;
  private final Sinks.Empty<Void> body = Sinks.unsafe().empty();

  private ClientStream(Channel channel, Disposable request, Judge judge) {
    this.channel = channel;
    this.request = request;
    inbox = new Inbox(channel);
    channel.pipeline().addBefore(NettyPipeline.ReactiveBridge, null, new Reader(judge));
    Window.widenConnectionOf(channel);
  }

  /** Gives the stream once its headers are out. {@code setHeaders} has the last word on those. */
  public static Mono<ClientStream> open(
      HttpClient client, String uri, Consumer<HttpHeaders> setHeaders, Judge judge) {
    return Mono.create(
        opened -> {
          Disposable.Swap request = Disposables.swap();
          opened.onCancel(request);
          Flux<Object> exchange =
              client
                  .post()
                  .uri(uri)
                  .send(
                      (head, out) -> {
                        setHeaders.accept(head.requestHeaders());
                        head.header(HttpHeaderNames.CONTENT_TYPE, GrpcHeaders.CONTENT_TYPE)
                            .header(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS);
                        var stream = new ClientStream(((Connection) out).channel(), request, judge);
                        return out.then()
                            .doOnSuccess(sent -> opened.success(stream))
                            .then(stream.body.asMono());
                      })
                  .responseConnection((head, connection) -> Mono.never());
          request.replace(
              QuietSubscriber.subscribe(
                  exchange,
                  opened.contextView(),
                  none -> {},
                  error -> {
                    if (error != null) {
                      opened.error(judge.onLoss(null, error));
                    }
                  }));
        });
  }

  public Flux<ByteBuffer> input(GuardedCall streams) {
    return Window.moving(inbox, channel, streams);
  }

  @Override
  public Channel channel() {
    return channel;
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    return channel.write(bytes);
  }

  /** Tells the server that the request is whole. */
  public void endRequest() {
    Channels.onLoop(channel, body::tryEmitEmpty);
  }

  /** Completes when all that was written has left, or is given up. */
  public Mono<Void> drained(Duration timeout) {
    return Mono.defer(() -> FutureMono.from(channel.writeAndFlush(Unpooled.EMPTY_BUFFER)))
        .timeout(timeout)
        .onErrorComplete();
  }

  /** Cancels the call, unless it is over. */
  public void close() {
    Channels.onLoop(
        channel,
        () -> {
          request.dispose();
          Channels.closeNow(channel);
          inbox.cancel();
        });
  }

  /**
   * Keeps the data from Reactor Netty, which would queue it without bound and drop it on errors.
   */
  private final class Reader extends ChannelInboundHandlerAdapter {
    private final Judge judge;
    private HttpHeaders headers = EmptyHttpHeaders.INSTANCE;
    private @Nullable Http2Error reset;

    Reader(Judge judge) {
      this.judge = judge;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof HttpResponse head) {
        headers = head.headers();
        Throwable refusal = judge.onHead(head);
        if (refusal != null) {
          inbox.end(refusal);
        }
        context.fireChannelRead(
            new DefaultHttpResponse(head.protocolVersion(), head.status(), headers));
      }
      HttpHeaders trailers =
          message instanceof LastHttpContent last ? last.trailingHeaders() : null;
      if (message instanceof HttpContent content) {
        inbox.add(content.content());
      }
      if (trailers != null) {
        // A status with no body comes among the headers.
        inbox.end(judge.onTrailers(message instanceof HttpResponse ? headers : trailers));
        context.fireChannelRead(LastHttpContent.EMPTY_LAST_CONTENT);
      }
    }

    /** A reset overtakes the data that is yet to be read, so it only gives the reason for later. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof Http2ResetFrame frame) {
        reset = Http2Error.valueOf(frame.errorCode());
      } else {
        context.fireUserEventTriggered(event);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
      inbox.end(judge.onLoss(reset, error));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      if (!inbox.hasEnded()) {
        inbox.end(judge.onLoss(reset, null));
      }
      context.fireChannelInactive();
    }
  }
}
