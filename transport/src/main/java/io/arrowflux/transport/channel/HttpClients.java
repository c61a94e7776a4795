package io.arrowflux.transport.channel;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.Map;
import java.util.function.Function;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.http.HttpDecoderSpec;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpResponseDecoderSpec;

/** Makes a user's HTTP client take the answers that real servers give. */
public final class HttpClients {
  /** Databases report a query's progress in headers, several times a second. */
  private static final int MOST_HEADER_BYTES = 4 << 20;

  private HttpClients() {}

  public static HttpClient withHeaders(HttpClient client, Map<String, String> more) {
    return more.isEmpty() ? client : client.headers(headers -> more.forEach(headers::set));
  }

  public static HttpClient tolerant(HttpClient client) {
    return withLargeHeaders(Channels.onNio(client, client.configuration().remoteAddress()))
        .doOnRequest((request, connection) -> connection.addHandlerFirst(new InterimFilter()));
  }

  /**
   * Makes a request whose answer stays open for the subscriber. Were that cancelled just as the
   * answer comes, Reactor Netty would keep the connection and what it has read.
   */
  public static <T> Mono<T> dial(HttpClient client, Function<HttpClient, Mono<T>> request) {
    return Mono.defer(
        () -> {
          Disposable.Swap answer = Disposables.swap();
          return request
              .apply(
                  client.doOnResponse(
                      (head, connection) -> answer.replace(closingOnItsLoop(connection))))
              .onErrorMap(PrematureChannelClosureException.class, Channels::lost)
              .doOnCancel(answer::dispose);
        });
  }

  /** Elsewhere, it could close a channel that has just gone back to the pool. */
  private static Disposable closingOnItsLoop(Connection connection) {
    Channel channel = connection.channel();
    return () -> Channels.onLoop(channel, connection::dispose);
  }

  /** A limit that the user has set stays. Reactor Netty takes its settings only all at once. */
  private static HttpClient withLargeHeaders(HttpClient client) {
    HttpClient both =
        client.configuration().http2SettingsSpec() == null
            ? client.http2Settings(settings -> settings.maxHeaderListSize(MOST_HEADER_BYTES))
            : client;
    HttpResponseDecoderSpec own = client.configuration().decoder();
    return own.maxHeaderSize() != HttpDecoderSpec.DEFAULT_MAX_HEADER_SIZE
        ? both
        : both.httpResponseDecoder(
            spec ->
                spec.maxHeaderSize(MOST_HEADER_BYTES)
                    .maxInitialLineLength(own.maxInitialLineLength())
                    .initialBufferSize(own.initialBufferSize())
                    .validateHeaders(own.validateHeaders())
                    .allowDuplicateContentLengths(own.allowDuplicateContentLengths())
                    .allowPartialChunks(own.allowPartialChunks())
                    .h2cMaxContentLength(own.h2cMaxContentLength()));
  }

  /** Drops a 1xx, which Reactor Netty would take for the answer. */
  private static final class InterimFilter extends ChannelInboundHandlerAdapter {
    private boolean dropping;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof HttpResponse head) {
        dropping =
            head.status().codeClass() == HttpStatusClass.INFORMATIONAL
                && !head.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS);
      }
      if (!dropping) {
        context.fireChannelRead(message);
        return;
      }
      dropping = !(message instanceof LastHttpContent);
      ReferenceCountUtil.release(message);
      context.read();
    }
  }
}
