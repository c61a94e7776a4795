package io.arrowflux.transport.http;

import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.channel.Gunzip;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Undoes a response's Content-Encoding. Netty's own handler for it knows no backpressure, and ends
 * a body that is cut short as if it were whole.
 */
final class Gzip {
  private Gzip() {}

  static Flux<ByteBuffer> decode(Flux<ByteBuffer> body, @Nullable String contentEncoding) {
    String encoding = contentEncoding == null ? "" : contentEncoding.toLowerCase(Locale.ROOT);
    return switch (encoding) {
      case "", "identity" -> body;
      case "gzip", "x-gzip" -> Flux.defer(() -> inflate(body, new Gunzip("the response")));
      default ->
          Flux.error(
              ArrowException.Kind.UNSUPPORTED.because(
                  "the response has the Content-Encoding \"%.40s\"; only gzip is read", encoding));
    };
  }

  private static Flux<ByteBuffer> inflate(Flux<ByteBuffer> body, Gunzip gunzip) {
    Mono<ByteBuffer> end =
        Mono.defer(
            () ->
                gunzip.hasEnded()
                    ? Mono.empty()
                    : Mono.error(
                        ArrowException.Kind.TRUNCATED.because(
                            "the response ends within its gzip encoding")));
    return body.map(borrowed -> ByteBufUtil.getBytes(Unpooled.wrappedBuffer(borrowed)))
        .concatMapDelayError(
            bytes ->
                Flux.range(0, (bytes.length + Gunzip.PIECE_BYTES - 1) / Gunzip.PIECE_BYTES)
                    .map(piece -> gunzip.inflate(bytes, piece * Gunzip.PIECE_BYTES)),
            false,
            0)
        .concatWith(end);
  }
}
