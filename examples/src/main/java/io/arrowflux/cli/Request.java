package io.arrowflux.cli;

import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What a server is told beside its URL: headers, and maybe a body to POST. */
record Request(HttpHeaders headers, @Nullable ByteBuffer body) {
  static final Request PLAIN = new Request(EmptyHttpHeaders.INSTANCE, null);

  /** The headers, with the URL's user and password unless one of them takes their place. */
  HttpHeaders headersFor(Url url) {
    HttpHeaders all = headers.copy();
    if (url.login() != null && !all.contains(HttpHeaderNames.AUTHORIZATION)) {
      all.set(HttpHeaderNames.AUTHORIZATION, url.login().authorization());
    }
    return all;
  }
}
