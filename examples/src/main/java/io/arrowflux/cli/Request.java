package io.arrowflux.cli;

import io.arrowflux.ArrowStream;
import io.arrowflux.Resumable;
import io.arrowflux.transport.ArrowClient;
import io.arrowflux.transport.ResumeOptions;
import io.arrowflux.transport.TransportOptions;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/**
 * What a server is told beside its URL: headers, and maybe a body to POST. With options for
 * resuming, a download resumes.
 */
record Request(
    HttpHeaders headers,
    @Nullable ByteBuffer body,
    @Nullable ResumeOptions resuming,
    TransportOptions transport) {
  static final Request PLAIN = of(EmptyHttpHeaders.INSTANCE);

  static Request of(HttpHeaders headers) {
    return new Request(headers, null, null, TransportOptions.defaults());
  }

  /** The headers, with the URL's user and password unless one of them takes their place. */
  HttpHeaders headersFor(Url url) {
    HttpHeaders all = headers.copy();
    if (url.login() != null && !all.contains(HttpHeaderNames.AUTHORIZATION)) {
      all.set(HttpHeaderNames.AUTHORIZATION, url.login().authorization());
    }
    return all;
  }

  <T> Flux<T> receive(ArrowClient client, Function<ArrowStream, Publisher<T>> scope) {
    return resuming == null ? client.receive(scope) : client.resuming(resuming).receive(scope);
  }

  Resumable resumable(ArrowClient client) {
    return client.resuming(
        Objects.requireNonNullElse(resuming, ResumeOptions.defaults().withMaxTries(1)));
  }
}
