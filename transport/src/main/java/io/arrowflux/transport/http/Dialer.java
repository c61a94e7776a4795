package io.arrowflux.transport.http;

import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.channel.Channels;
import io.arrowflux.transport.media.MediaTypes;
import io.arrowflux.transport.session.Verb;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.Objects;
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
  private final TransportOptions options;

  Dialer(HttpClient client, String uri, TransportOptions options) {
    this.uri = Objects.requireNonNull(uri, "uri");
    this.options = options;
    String type = MediaTypes.of(options.encoding());
    downloads =
        Channels.onNio(client, client.configuration().remoteAddress())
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

  Mono<RequestLink> dial(Verb verb) {
    return verb == Verb.RECEIVE ? download() : upload();
  }

  private Mono<RequestLink> download() {
    return responseTo(downloads.get().uri(uri))
        .map(response -> new RequestLink(response.connection(), Mono.just(response), options));
  }

  /** Gives the link as soon as the headers are out, long before the response. */
  private Mono<RequestLink> upload() {
    return Mono.create(
        dialed -> {
          Sinks.One<RequestLink.Response> response = Sinks.unsafe().one();
          HttpClient.ResponseReceiver<?> request =
              uploads.post().uri(uri).send((head, out) -> sendBody(out, response.asMono(), dialed));
          dialed.onCancel(
              responseTo(request)
                  .contextWrite(dialed.contextView())
                  .subscribe(
                      response::tryEmitValue,
                      error -> {
                        var unused = response.tryEmitError(error);
                        dialed.error(error);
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
