package io.arrowflux.text;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Turns text in another charset into UTF-8, chunk by chunk. */
final class Transcoder {
  /**
   * Valid UTF-8 never has this byte. It replaces bad input, so that the error is raised later, with
   * the right line number.
   */
  private static final byte INVALID = (byte) 0xff;

  private final CharsetDecoder decoder;
  private byte[] unread = {};

  Transcoder(Charset charset) {
    decoder = charset.newDecoder();
  }

  byte[] toUtf8(byte[] chunk, boolean last) {
    ByteBuffer bytes =
        ByteBuffer.allocate(unread.length + chunk.length).put(unread).put(chunk).flip();
    CharBuffer chars =
        CharBuffer.allocate((int) ((bytes.remaining() + 1) * decoder.maxCharsPerByte()));
    var utf8 = new ByteArrayOutputStream();
    for (CoderResult result = CoderResult.OVERFLOW; !result.isUnderflow(); ) {
      result = decoder.decode(bytes, chars.clear(), last);
      utf8.writeBytes(chars.flip().toString().getBytes(StandardCharsets.UTF_8));
      if (result.isError()) {
        utf8.write(INVALID);
        bytes.position(bytes.position() + result.length());
      }
    }
    unread = new byte[bytes.remaining()];
    bytes.get(unread);
    return utf8.toByteArray();
  }
}
