package io.arrowflux.transport.guard;

import io.arrowflux.ArrowMessages;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a reader why it was shed, where the protocol has no way left to say so. The reason goes out
 * as the start of a message that is longer than it, so other Arrow readers see a cut stream.
 */
public final class OverloadNotice {
  private static final int CONTINUATION = -1;
  private static final int ANNOUNCED_BYTES = 256;
  private static final int PREFIX_BYTES = 8;
  private static final Pattern AT_THE_END =
      Pattern.compile("\\xff{4}\\x00\\x01\\x00\\x00(" + Verdict.OVERLOADED + "[ -~]*)\\z");

  /** The last bytes of the input. */
  private final byte[] tail = new byte[PREFIX_BYTES + ANNOUNCED_BYTES];

  /** What follows the last whole message of a stream that has failed. */
  public static ByteBuffer orFailureMarker(Verdict verdict) {
    if (!verdict.text().startsWith(Verdict.OVERLOADED)) {
      return ArrowMessages.failureMarker();
    }
    byte[] text = verdict.text().getBytes(StandardCharsets.US_ASCII);
    return ByteBuffer.allocate(PREFIX_BYTES + ANNOUNCED_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(CONTINUATION)
        .putInt(ANNOUNCED_BYTES)
        .put(text, 0, Math.min(text.length, ANNOUNCED_BYTES - 1))
        .flip();
  }

  public Input watch(Input input) {
    return new Input(
        input.chunks().doOnNext(this::keepTail),
        input.end(),
        input.onSchemaMessage(),
        input.framers());
  }

  /** The server's reason, if the error says only that the stream was cut. */
  public Throwable explain(Throwable error) {
    boolean cut =
        error instanceof ArrowException fault
            ? fault.kind() == ArrowException.Kind.TRUNCATED
            : error instanceof TransportException lost
                && lost.kind() == TransportException.Kind.CONNECTION_LOST;
    Matcher notice = AT_THE_END.matcher(new String(tail, StandardCharsets.ISO_8859_1));
    return cut && notice.find()
        ? new TransportException(
            TransportException.Kind.OVERLOADED, 503, "the server is " + notice.group(1))
        : error;
  }

  private void keepTail(ByteBuffer chunk) {
    int count = Math.min(tail.length, chunk.remaining());
    System.arraycopy(tail, count, tail, 0, tail.length - count);
    chunk.get(chunk.limit() - count, tail, tail.length - count, count);
  }
}
