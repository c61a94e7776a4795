package io.arrowflux.transport.http;

import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.HttpClients;
import io.arrowflux.transport.channel.Pulse;
import io.arrowflux.transport.media.MediaTypes;
import io.arrowflux.transport.session.Verb;
import io.arrowflux.transport.signal.QuietSubscriber;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.NettyOutbound;
import reactor.netty.http.client.HttpClient;

/** Starts a client's requests. */
final class Dialer {
  private final HttpClient downloads;
  private final HttpClient uploads;
  private final String uri;
  private final byte @Nullable [] query;
  private final TransportOptions options;

  /** With a query, a download is a POST of it. */
  Dialer(HttpClient client, String uri, byte @Nullable [] query, TransportOptions options) {
    this.query = query;
    this.uri = Objects.requireNonNull(uri, "uri");
    this.options = options;
    String type = MediaTypes.of(options.encoding());
    downloads =
        HttpClients.tolerant(client)
            .headers(
                headers ->
                    headers.set(HttpHeaderNames.ACCEPT, headers.get(HttpHeaderNames.ACCEPT, type)));
    // A stream cannot be sent a second time.
    uploads =
        downloads
            .headers(headers -> headers.set(HttpHeaderNames.CONTENT_TYPE, type))
            .followRedirect(false)
            .disableRetry(true);
  }

  Mono<RequestLink> dial(Verb verb, Map<String, String> headers) {
    if (verb == Verb.RECEIVE) {
      Mono<RequestLink> link =
          HttpClients.dial(HttpClients.withHeaders(downloads, headers), this::download);
      // A database may think about a query for any length of time.
      return query == null ? Pulse.answeredWithin(options.peerTimeout(), link) : link;
    }
    return query == null
        ? upload(HttpClients.withHeaders(uploads, headers))
        : Mono.error(new IllegalStateException("a query's client can only receive"));
  }

  private Mono<RequestLink> download(HttpClient client) {
    byte[] body = query;
    return responseTo(
            body == null
                ? client.get().uri(uri)
                : client
                    .disableRetry(true) // a query may change something
                    .post()
                    .uri(uri)
                    .send(Mono.fromSupplier(() -> Unpooled.wrappedBuffer(body))))
        .map(response -> new RequestLink(response.connection(), Mono.just(response), options));
  }

  /** Gives the link as soon as the headers are out, long before the response. */
  private Mono<RequestLink> upload(HttpClient client) {
    return Mono.create(
        dialed -> {
          Sinks.One<RequestLink.Response> response = Sinks.unsafe().one();
          HttpClient.ResponseReceiver<?> request =
              client.post().uri(uri).send((head, out) -> sendBody(out, response.asMono(), dialed));
          dialed.onCancel(
              QuietSubscriber.subscribe(
                  responseTo(request),
                  dialed.contextView(),
                  response::tryEmitValue,
                  error -> {
                    if (error != null) {
                      var unused = response.tryEmitError(error);
                      dialed.error(error);
                    }
                  }));
        });
  }

  private Mono<Void> sendBody(
      NettyOutbound out, Mono<RequestLink.Response> response, MonoSink<RequestLink> dialed) {
    return out.then()
        .then(
            Mono.defer(
                () -> {
                  var link = new RequestLink((Connection) out, response, options);
                  dialed.success(link);
                  return link.body();
                }));
  }

  private static Mono<RequestLink.Response> responseTo(HttpClient.ResponseReceiver<?> request) {
    return request
        .responseConnection(
            (head, connection) -> Mono.just(new RequestLink.Response(head, connection)))
        .single();
  }
}
