package io.arrowflux.transport.channel;

import io.arrowflux.error.ArrowException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** Inflates gzip a small piece at a time, so that its caller can stop between pieces. */
public final class Gunzip {
  /** No piece of input grows to more than about a thousand times this. */
  public static final int PIECE_BYTES = 1 << 10;

  /** A gzip member that holds the text "end". */
  private static final byte[] PROBE =
      HexFormat.of().parseHex("1f8b08000000000002034bcd4b0100b133fc0003000000");

  private static final ByteBuffer PROBE_TEXT = ByteBuffer.wrap(new byte[] {'e', 'n', 'd'});

  private final EmbeddedChannel inflater =
      new EmbeddedChannel(new JdkZlibDecoder(ZlibWrapper.GZIP, true, 0));
  private final String subject;

  /** The subject names the input in errors. */
  public Gunzip(String subject) {
    this.subject = subject;
    // Use unpooled heap buffers, so that an inflater that is abandoned halfway has nothing to
    // release.
    inflater.config().setAllocator(new UnpooledByteBufAllocator(false, true));
  }

  /** What the piece from an index on inflates to. */
  public synchronized ByteBuffer inflate(byte[] bytes, int from) {
    try {
      inflater.writeInbound(
          Unpooled.wrappedBuffer(bytes, from, Math.min(PIECE_BYTES, bytes.length - from)));
    } catch (DecoderException e) {
      throw ArrowException.Kind.MALFORMED.because(
          "the gzip encoding of %s is damaged: %s", subject, String.valueOf(e.getMessage()));
    }
    var text = new ByteArrayOutputStream();
    for (ByteBuf part = inflater.readInbound(); part != null; part = inflater.readInbound()) {
      text.writeBytes(ByteBufUtil.getBytes(part));
      part.release();
    }
    return ByteBuffer.wrap(text.toByteArray());
  }

  /**
   * Whether the input ended after a whole gzip member. The inflater does not expose its state, so
   * this feeds it a known member, which inflates correctly only at a member boundary.
   */
  public boolean hasEnded() {
    try {
      return inflate(PROBE, 0).equals(PROBE_TEXT);
    } catch (ArrowException misread) {
      return false;
    }
  }
}
