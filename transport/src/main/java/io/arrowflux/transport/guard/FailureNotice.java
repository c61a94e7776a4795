package io.arrowflux.transport.guard;

import io.arrowflux.ArrowMessages;
import io.arrowflux.error.ArrowException;
import io.arrowflux.transport.TransportException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a reader why its call failed, when the protocol can no longer carry an error. The reason is
 * sent as an incomplete Arrow message, whose prefix announces more bytes than follow. Other Arrow
 * readers therefore see a truncated stream.
 */
public final class FailureNotice {
  private static final int CONTINUATION = -1;
  private static final int ANNOUNCED_BYTES = 512;
  private static final int PREFIX_BYTES = 8;
  private static final Pattern AT_THE_END =
      Pattern.compile("\\xff{4}\\x00\\x02\\x00\\x00arrowflux (\\d{3}) ([ -~]*)\\z");

  /** The last bytes of the input. */
  private final byte[] tail = new byte[PREFIX_BYTES + ANNOUNCED_BYTES];

  /** What follows the last whole message of a stream that has failed. */
  public static ByteBuffer orFailureMarker(Verdict verdict) {
    if (!verdict.needsTelling()) {
      return ArrowMessages.failureMarker();
    }
    byte[] text =
        ("arrowflux " + verdict.httpStatus() + " " + verdict.text())
            .replaceAll("[^ -~]", "?")
            .getBytes(StandardCharsets.US_ASCII);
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

  /**
   * Replaces a truncation or a lost connection by the server's reason, if the input ended with a
   * notice.
   */
  public Throwable explain(Throwable error) {
    boolean cut =
        error instanceof ArrowException fault
            ? fault.kind() == ArrowException.Kind.TRUNCATED
            : error instanceof TransportException lost
                && lost.kind() == TransportException.Kind.CONNECTION_LOST;
    TransportException told = cut ? in(tail) : null;
    return told == null ? error : Verdict.asHeard(told);
  }

  /** The failure that these last bytes of an input tell of, if any. */
  public static @Nullable TransportException in(byte[] last) {
    Matcher notice = AT_THE_END.matcher(new String(last, StandardCharsets.ISO_8859_1));
    return notice.find()
        ? new TransportException(
            Integer.parseInt(notice.group(1)),
            "the server answered " + notice.group(1) + ": \"" + notice.group(2) + '"')
        : null;
  }

  private void keepTail(ByteBuffer chunk) {
    int count = Math.min(tail.length, chunk.remaining());
    System.arraycopy(tail, count, tail, 0, tail.length - count);
    chunk.get(chunk.limit() - count, tail, tail.length - count, count);
  }
}
