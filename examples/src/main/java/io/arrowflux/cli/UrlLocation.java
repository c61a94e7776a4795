package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Frame;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.http.ArrowHttp;
import io.arrowflux.transport.tcp.ArrowTcp;
import io.arrowflux.transport.websocket.ArrowWebSocket;
import io.arrowflux.transport.websocket.Messages;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import picocli.CommandLine.TypeConversionException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.client.HttpClientRequest;
import reactor.netty.tcp.TcpClient;

/** A server to read from or write to. */
record UrlLocation(Url url, Request request) implements Location {
  private static final Set<String> SCHEMES = Set.of("tcp", "http", "https", "ws", "wss");

  UrlLocation {
    if (!SCHEMES.contains(url.scheme())) {
      throw new TypeConversionException(
          "expected a tcp, http(s), ws(s) or grpc URL but was '" + url + "'");
    }
  }

  boolean isHttp() {
    return url.scheme().startsWith("http");
  }

  @Override
  public Location asking(Request other) {
    return new UrlLocation(url, other);
  }

  @Override
  public <T> Flux<T> read(Reading reading, Function<ArrowStream, Publisher<T>> scope) {
    return request.receive(reader(reading), scope);
  }

  @Override
  public Resumable resumable(Reading reading) {
    return request.resumable(reader(reading));
  }

  @Override
  public Flux<Frame> frames() {
    return reader(Reading.DEFAULT).receiveFrames();
  }

  /** Follows no redirect, since the stream could not be sent again. */
  @Override
  public Mono<Void> write(ArrowStream stream, EncodeOptions options) {
    return client(OptionalInt.empty(), false, TransportOptions.defaults().withEncoding(options))
        .send(stream);
  }

  @Override
  public Optional<String> origin() {
    return url.scheme().equals("tcp") ? Optional.empty() : Optional.of(url.origin());
  }

  @Override
  public String toString() {
    return url.toString();
  }

  private ArrowClient reader(Reading reading) {
    return client(reading.chunkSize(), true, request.transport().withDecoding(reading.options()));
  }

  private ArrowClient client(
      OptionalInt chunkSize, boolean followRedirects, TransportOptions options) {
    URI address = url.address();
    var cutter = ChunkCutter.installer(chunkSize);
    if (url.scheme().equals("tcp")) {
      ArrowClient tcp =
          ArrowTcp.client(
              TcpClient.create()
                  .host(address.getHost())
                  .port(address.getPort())
                  .doOnChannelInit(cutter),
              options);
      Login login = url.login();
      return login == null ? tcp : tcp.withToken(login.password());
    }
    HttpClient http =
        HttpClient.newConnection()
            .doOnChannelInit(cutter)
            .followRedirect(followRedirects, this::withholdHeadersFromOthers)
            .headers(headers -> headers.add(request.headersFor(url)));
    ByteBuffer body = request.body();
    if (body != null) {
      return ArrowHttp.query(
          http,
          address.toASCIIString(),
          ByteBufUtil.getBytes(Unpooled.wrappedBuffer(body)),
          options);
    }
    return url.scheme().startsWith("ws")
        ? ArrowWebSocket.client(http, address.toASCIIString(), Messages.CONTINUOUS, options)
        : ArrowHttp.client(http, address.toASCIIString(), options);
  }

  /** Reactor Netty withholds only the standard credentials, and any header may be one. */
  private void withholdHeadersFromOthers(HttpClientRequest redirected) {
    String target = redirected.resourceUrl();
    if (target == null || !Url.parse(target).origin().equals(url.origin())) {
      request.headersFor(url).names().forEach(redirected.requestHeaders()::remove);
    }
  }
}
