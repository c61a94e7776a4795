package io.arrowflux.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Checks and decodes UTF-8 where it lies. */
public final class Utf8 {
  private static final long EIGHT_HIGH_BITS = 0x8080_8080_8080_8080L;

  private Utf8() {}

  public static boolean isAscii(Bytes source, int from, int to) {
    Bytes bytes = source.unguarded();
    long seen = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      seen |= bytes.getLong(at);
    }
    for (; at < to; at++) {
      seen |= bytes.getByte(at);
    }
    source.checkLease();
    return (seen & EIGHT_HIGH_BITS) == 0;
  }

  /** The text in some bytes, or null if they are not UTF-8. */
  public static @Nullable String decode(Bytes data, int from, int count) {
    String text = data.getString(from, count);
    return text.indexOf('\ufffd') < 0 || isValid(data, from, from + count) ? text : null;
  }

  /** Fills the start of an array with the texts between offsets, which are known to be UTF-8. */
  @SuppressWarnings({
    "deprecation",
    "ByteBufferBackingArray"
  }) // that constructor is right for ASCII, and the quickest
  public static void decode(Bytes data, Offsets offsets, @Nullable String[] target, int count) {
    int first = offsets.get(0);
    Bytes used = data.slice(first, offsets.get(count) - first);
    boolean ascii = isAscii(used, 0, used.length());
    ByteBuffer bytes = used.toArrayBacked();
    byte[] array = bytes.array();
    int shift = bytes.position() - first;
    for (int i = 0, start = first; i < count; i++) {
      int end = offsets.get(i + 1);
      target[i] =
          ascii
              ? new String(array, 0, start + shift, end - start)
              : new String(array, start + shift, end - start, UTF_8);
      start = end;
    }
  }

  public static boolean isValid(Bytes bytes, int from, int to) {
    return firstInvalid(bytes, from, to) == to;
  }

  /** Where the first sequence that is no character starts, or {@code to}. */
  public static int firstInvalid(Bytes bytes, int from, int to) {
    int at = from;
    while (at < to) {
      int length = bytes.getByte(at) >= 0 ? 1 : sequenceLength(bytes, at, to);
      if (length == 0) {
        return at;
      }
      at += length;
    }
    return to;
  }

  public static boolean isContinuation(byte value) {
    return (value & 0xc0) == 0x80;
  }

  /** The length of the multi-byte character at an index, or 0 if there is none. */
  private static int sequenceLength(Bytes bytes, int at, int to) {
    int lead = Byte.toUnsignedInt(bytes.getByte(at));
    int length = lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
    if (length == 0 || length > to - at) {
      return 0;
    }
    // The second byte's range rules out overlong forms, surrogates, and values past U+10FFFF.
    int second = Byte.toUnsignedInt(bytes.getByte(at + 1));
    int lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (second < lowest || second > highest) {
      return 0;
    }
    for (int i = 2; i < length; i++) {
      if (!isContinuation(bytes.getByte(at + i))) {
        return 0;
      }
    }
    return length;
  }
}
