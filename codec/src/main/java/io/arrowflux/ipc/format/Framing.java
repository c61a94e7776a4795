package io.arrowflux.ipc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.memory.Bytes;

/** What surrounds a message's FlatBuffer, and a file's messages. */
public final class Framing {
  /** Comes before the metadata's length, except in streams from before Arrow 0.15. */
  public static final int CONTINUATION = -1;

  public static final int PREFIX_BYTES = 8;
  public static final int LEGACY_PREFIX_BYTES = 4;
  public static final Bytes END_MARKER = Bytes.of(new byte[] {-1, -1, -1, -1, 0, 0, 0, 0});
  public static final Bytes FILE_MAGIC = Bytes.of("ARROW1".getBytes(UTF_8));

  /** The magic and its padding. */
  public static final int FILE_START_BYTES = 8;

  /** Announces a message that never comes, so that every reader reports a truncated stream. */
  public static final Bytes FAILURE_MARKER = Bytes.of(new byte[] {-1, -1, -1, -1, 8, 0, 0, 0});

  /** In the metadata of a schema's message: the writer will end this stream with the marker. */
  public static final String END_MARKER_PROMISE = "arrowflux:end_marker";

  /** In front of a compressed buffer, in place of its length: the bytes follow as they are. */
  public static final long STORED_RAW = -1;

  private Framing() {}

  /** The prefix and a FlatBuffer, padded so that they end aligned if they start at a position. */
  public static byte[] frame(Bytes flatBuffer, long position, int alignment) {
    long end = Bytes.padded(position + PREFIX_BYTES + flatBuffer.length(), alignment);
    byte[] framed = new byte[Math.toIntExact(end - position)];
    Bytes.putInt(framed, 0, CONTINUATION);
    Bytes.putInt(framed, Integer.BYTES, framed.length - PREFIX_BYTES);
    flatBuffer.copyTo(0, framed, PREFIX_BYTES, flatBuffer.length());
    return framed;
  }

  public static boolean hasFileMagicAt(Bytes bytes, int index) {
    return index >= 0
        && index <= bytes.length() - FILE_MAGIC.length()
        && bytes.slice(index, FILE_MAGIC.length()).toByteBuffer().equals(FILE_MAGIC.toByteBuffer());
  }
}
