package io.arrowflux.transport.http;

import io.arrowflux.ArrowMessages;
import io.arrowflux.transport.Peer;
import io.arrowflux.transport.TransportException;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.guard.Input;
import io.arrowflux.transport.guard.Verdict;
import io.arrowflux.transport.session.ClientLink;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientResponse;

/** A client's end of one request. */
final class RequestLink implements ClientLink {
  private static final int BYTES_QUOTED = 512;

  /**
   * How long to wait for an error response's body. It is short, since the status already reports
   * the failure.
   */
  private static final Duration QUOTING_TIME = Duration.ofSeconds(2);

  record Response(HttpClientResponse head, Connection connection) {}

  /** Stands for this request alone, while the channel may pass to another through the pool. */
  private final Connection connection;

  private final Channel channel;
  private final Peer peer;
  private final Mono<Response> response;
  private final Duration timeout;
  private final Sinks.Empty<Void> body = Sinks.unsafe().empty();

  RequestLink(Connection connection, Mono<Response> response, TransportOptions options) {
    this.connection = connection;
    this.response = response.onErrorMap(Channels::lost);
    channel = connection.channel();
    peer = new Peer(ArrowHttp.PROTOCOL, channel.remoteAddress());
    timeout = options.stallTimeout();
  }

  /**
   * Completes when the request's body is whole. It never fails, since Reactor Netty would then end
   * a response that is under way as if it were complete.
   */
  Mono<Void> body() {
    return body.asMono();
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
    return response.flatMap(
        answer -> {
          Flux<ByteBuffer> chunks =
              Gzip.decode(
                  answer.connection().inbound().receive().asByteBuffer().onErrorMap(Channels::lost),
                  answer.head().responseHeaders().get(HttpHeaderNames.CONTENT_ENCODING));
          return answer.head().status().codeClass() == HttpStatusClass.SUCCESS
              ? Mono.just(
                  new Input(
                      chunks, Input.End.ofResponse(answer.head().responseHeaders()::contains)))
              : refusal(answer.head().status(), chunks);
        });
  }

  @Override
  public ChannelFuture write(ByteBuf bytes, boolean endsMessage) {
    return channel.write(bytes);
  }

  @Override
  public void endRequest() {
    var unused = body.tryEmitEmpty();
  }

  @Override
  public Mono<Void> acceptance() {
    return input().flatMap(input -> input.chunks().then());
  }

  @Override
  public Mono<Void> finish() {
    return Mono.empty();
  }

  /**
   * Between messages, closes gently: the server can then read the batches sent so far, and sees the
   * failure because HTTP's last chunk is missing.
   */
  @Override
  public Mono<Void> fail(Verdict verdict, boolean betweenMessages) {
    return betweenMessages && holdsChannel()
        ? Channels.closeAfter(
                channel.write(Unpooled.wrappedBuffer(ArrowMessages.failureMarker())), timeout)
            .doFinally(signal -> dropUnread())
        : Mono.fromRunnable(this::abort);
  }

  @Override
  public void abort() {
    if (holdsChannel()) {
      Channels.reset(channel);
    }
    dropUnread();
  }

  private boolean holdsChannel() {
    return connection.equals(Connection.from(channel));
  }

  private void dropUnread() {
    QuietSubscriber.start(connection.inbound().receiveObject());
  }

  private static <T> Mono<T> refusal(HttpResponseStatus status, Flux<ByteBuffer> chunks) {
    ByteBuffer start = ByteBuffer.allocate(BYTES_QUOTED);
    return chunks
        .takeUntil(
            chunk ->
                !start
                    .put(chunk.slice().limit(Math.min(chunk.remaining(), start.remaining())))
                    .hasRemaining())
        .take(QUOTING_TIME)
        .onErrorComplete()
        .then(
            Mono.error(
                () ->
                    new TransportException(
                        status.code(), "the server answered " + status + quoted(start))));
  }

  private static String quoted(ByteBuffer start) {
    String text = StandardCharsets.UTF_8.decode(start.duplicate().flip()).toString().strip();
    return text.isEmpty() ? "" : ": \"" + text + (start.hasRemaining() ? "\"" : "...\"");
  }
}
