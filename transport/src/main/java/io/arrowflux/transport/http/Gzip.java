package io.arrowflux.transport.http;

import io.arrowflux.error.ArrowException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Undoes a response's Content-Encoding. Netty's own handler for it knows no backpressure, and ends
 * a body that is cut short as if it were whole.
 */
final class Gzip {
  /** No piece of input grows to more than about a thousand times this. */
  private static final int PIECE_BYTES = 1 << 10;

  /** A gzip member that holds the text "end". */
  private static final byte[] PROBE =
      HexFormat.of().parseHex("1f8b08000000000002034bcd4b0100b133fc0003000000");

  private static final ByteBuffer PROBE_TEXT = ByteBuffer.wrap(new byte[] {'e', 'n', 'd'});

  private final EmbeddedChannel inflater =
      new EmbeddedChannel(new JdkZlibDecoder(ZlibWrapper.GZIP, true, 0));

  private Gzip() {}

  static Flux<ByteBuffer> decode(Flux<ByteBuffer> body, @Nullable String contentEncoding) {
    String encoding = contentEncoding == null ? "" : contentEncoding.toLowerCase(Locale.ROOT);
    return switch (encoding) {
      case "", "identity" -> body;
      case "gzip", "x-gzip" -> Flux.using(Gzip::new, gzip -> gzip.inflate(body), Gzip::close);
      default ->
          Flux.error(
              ArrowException.Kind.UNSUPPORTED.because(
                  "the response has the Content-Encoding \"%.40s\"; only gzip is read", encoding));
    };
  }

  private Flux<ByteBuffer> inflate(Flux<ByteBuffer> body) {
    return body.map(borrowed -> ByteBufUtil.getBytes(Unpooled.wrappedBuffer(borrowed)))
        .concatMapDelayError(
            bytes ->
                Flux.range(0, (bytes.length + PIECE_BYTES - 1) / PIECE_BYTES)
                    .map(piece -> inflate(bytes, piece * PIECE_BYTES)),
            false,
            0)
        .onErrorMap(
            DecoderException.class,
            error ->
                ArrowException.Kind.MALFORMED.because(
                    "the response's gzip encoding is damaged: %s",
                    String.valueOf(error.getMessage())))
        .concatWith(Mono.fromRunnable(this::requireEnd));
  }

  private synchronized ByteBuffer inflate(byte[] bytes, int from) {
    var text = new ByteArrayOutputStream();
    if (inflater.isOpen()) {
      inflater.writeInbound(
          Unpooled.wrappedBuffer(bytes, from, Math.min(PIECE_BYTES, bytes.length - from)));
    }
    for (ByteBuf part = inflater.readInbound(); part != null; part = inflater.readInbound()) {
      text.writeBytes(ByteBufUtil.getBytes(part));
      part.release();
    }
    return ByteBuffer.wrap(text.toByteArray());
  }

  /** The inflater does not say where it stands, but only after a whole member can another start. */
  private void requireEnd() {
    try {
      if (inflate(PROBE, 0).equals(PROBE_TEXT)) {
        return;
      }
    } catch (DecoderException misread) {
      // Reported below.
    }
    throw ArrowException.Kind.TRUNCATED.because("the response ends within its gzip encoding");
  }

  private synchronized void close() {
    try {
      inflater.finishAndReleaseAll();
    } catch (DecoderException reportedBefore) {
      inflater.releaseInbound();
    }
  }
}
