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
   * Makes a request whose response stays open for the subscriber, and closes the connection on
   * cancel. Otherwise a cancel just as the response arrives would leave Reactor Netty holding the
   * connection and the bytes read.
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

  /**
   * Closes on the event loop. From another thread, the close could hit a channel that has just gone
   * back to the pool.
   */
  private static Disposable closingOnItsLoop(Connection connection) {
    Channel channel = connection.channel();
    return () -> Channels.onLoop(channel, connection::dispose);
  }

  /**
   * Raises the header size limits, unless the user has set them. Reactor Netty replaces all decoder
   * settings at once, so the others are copied.
   */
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
