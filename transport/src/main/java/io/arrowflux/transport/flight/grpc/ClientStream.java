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
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.FutureMono;
import reactor.netty.NettyPipeline;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.client.HttpClient;

/** A client's end of one call. Reactor Netty opens the stream, and the response is read here. */
public final class ClientStream implements Output {
  /** Gives the meaning of what comes around the messages. Null lets the call go on, or end well. */
  public interface Judge {
    @Nullable Throwable onHead(HttpResponse head);

    @Nullable Throwable onTrailers(HttpHeaders trailers);

    /** With the code, if the server has reset the stream. */
    Throwable onLoss(@Nullable Http2Error reset, @Nullable Throwable cause);

    /** The server has not seen the call, or says that it has done nothing for it. */
    Throwable onRefusal(@Nullable Throwable cause);

    Throwable onOversizedHeaders(long bytes, long limit);
  }

  private static final int BYTES_OF_OUR_HEADERS = 512;

  private final ChannelOperations<?, ?> response;
  private final Channel channel;
  private final Inbox inbox;
  private final Disposable request;
  private final Sinks.Empty<Void> body = Sinks.unsafe().empty();

  private ClientStream(ChannelOperations<?, ?> response, Disposable request, Judge judge) {
    this.response = response;
    channel = response.channel();
    this.request = request;
    inbox = new Inbox(channel);
    channel.pipeline().addBefore(NettyPipeline.ReactiveBridge, null, new Reader(judge));
    Window.widenConnectionOf(channel);
    Keepalive.watch(channel.parent());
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
                        Channel channel = ((Connection) out).channel();
                        long size =
                            GrpcHeaders.sizeOf(head.requestHeaders()) + BYTES_OF_OUR_HEADERS;
                        if (size > headerLimitOf(channel)) {
                          opened.error(judge.onOversizedHeaders(size, headerLimitOf(channel)));
                          request.dispose();
                          return Mono.never();
                        }
                        head.header(GrpcHeaders.ACCEPT_ENCODING, "gzip");
                        head.header(HttpHeaderNames.CONTENT_TYPE, GrpcHeaders.CONTENT_TYPE)
                            .header(HttpHeaderNames.TE, HttpHeaderValues.TRAILERS);
                        var stream =
                            new ClientStream((ChannelOperations<?, ?>) out, request, judge);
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
                      opened.error(
                          cannotConnect(error)
                              ? judge.onLoss(null, error)
                              : judge.onRefusal(error));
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
          response.discard(); // or Reactor Netty logs a warning of a premature close
          inbox.cancel();
        });
  }

  /**
   * Keeps the data from Reactor Netty, which would queue it without bound and drop it on errors.
   */
  private final class Reader extends ChannelInboundHandlerAdapter {
    private final Judge judge;
    private final @Nullable Http2Connection connection = Window.connectionOf(channel);
    private HttpHeaders headers = EmptyHttpHeaders.INSTANCE;
    private @Nullable Http2Error reset;
    private boolean answered;

    Reader(Judge judge) {
      this.judge = judge;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof HttpResponse head) {
        answered = true;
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

    /**
     * A reset overtakes data that is still unread. So this only records its code, to report when
     * the stream ends.
     */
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
      inbox.end(loss(error));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      if (!inbox.hasEnded()) {
        inbox.end(loss(null));
      }
      context.fireChannelInactive();
    }

    private Throwable loss(@Nullable Throwable cause) {
      boolean turnedDown =
          reset == Http2Error.REFUSED_STREAM
              || (connection != null
                  && connection.goAwayReceived()
                  && ((Http2StreamChannel) channel).stream().id()
                      > connection.local().lastStreamKnownByPeer());
      return turnedDown && !answered ? judge.onRefusal(cause) : judge.onLoss(reset, cause);
    }
  }

  /**
   * The peer's limit on header size. Netty would close the whole connection if one call exceeded
   * it.
   */
  private static long headerLimitOf(Channel stream) {
    Http2FrameCodec codec = stream.parent().pipeline().get(Http2FrameCodec.class);
    return codec == null
        ? Long.MAX_VALUE
        : codec.encoder().configuration().headersConfiguration().maxHeaderListSize();
  }

  /**
   * Whether no connection could be made. Any other failure before the headers are sent comes from a
   * connection that was closing.
   */
  private static boolean cannotConnect(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
        .anyMatch(
            cause ->
                cause instanceof ConnectException
                    || cause instanceof UnknownHostException
                    || cause instanceof SSLException
                    || cause instanceof TimeoutException);
  }
}
