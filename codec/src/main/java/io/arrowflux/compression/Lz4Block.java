package io.arrowflux.compression;

import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Decodes one LZ4 block: sequences of a token, literals, and a match that repeats earlier output.
 *
 * <p>Columns of numbers make very short sequences. Those are copied as whole words, past their end,
 * since the next sequence overwrites the excess.
 */
final class Lz4Block {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle DISTANCE =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int LONG_LENGTH = 15;
  private static final int SHORTEST_MATCH = 4;
  private static final int SHORT_LITERAL_ROOM = 2 * Long.BYTES;
  private static final int SHORT_MATCH_ROOM = 3 * Long.BYTES;

  /** The range of an array that a buffer must fill. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Output(byte[] array, int start, int end) {
    ArrowException wrongLength(String actual) {
      return Codec.wrongLength("LZ4", end - start, actual);
    }
  }

  private Lz4Block() {}

  /** Returns where the output ends. No match may reach back before {@code windowStart}. */
  static int decode(byte[] in, int from, int end, Output output, int outFrom, int windowStart) {
    byte[] out = output.array;
    int outEnd = output.end;
    int read = from;
    int written = outFrom;
    while (read < end) {
      int token = Byte.toUnsignedInt(in[read++]);
      int literals = token >>> 4;
      if (literals < LONG_LENGTH
          && read <= end - SHORT_LITERAL_ROOM
          && written <= outEnd - SHORT_LITERAL_ROOM) {
        copyWord(in, read, out, written);
        if (literals > Long.BYTES) {
          copyWord(in, read + Long.BYTES, out, written + Long.BYTES);
        }
        written += literals;
        read += literals;
      } else {
        if (literals == LONG_LENGTH) {
          int extra = extraLength(in, read, end);
          literals += extra;
          read += extra / 255 + 1;
        }
        if (literals > end - read) {
          throw Lz4FrameReader.corrupt("literals run past their block");
        }
        written = copyLiterals(in, read, literals, output, written);
        read += literals;
        if (read == end) {
          return written; // the last sequence has no match
        }
        if (end - read < Short.BYTES) {
          break;
        }
      }

      int distance = Short.toUnsignedInt((short) DISTANCE.get(in, read));
      read += Short.BYTES;
      int match = written - distance;
      if (match < windowStart || distance == 0) {
        throw Lz4FrameReader.corrupt("a match starts before the data");
      }
      int length = (token & LONG_LENGTH) + SHORTEST_MATCH;
      if (length < LONG_LENGTH + SHORTEST_MATCH
          && distance >= Long.BYTES
          && written <= outEnd - SHORT_MATCH_ROOM) {
        copyWord(out, match, out, written);
        if (length > Long.BYTES) {
          copyWord(out, match + Long.BYTES, out, written + Long.BYTES);
          copyWord(out, match + 2 * Long.BYTES, out, written + 2 * Long.BYTES);
        }
      } else {
        if (length == LONG_LENGTH + SHORTEST_MATCH) {
          int extra = extraLength(in, read, end);
          length += extra;
          read += extra / 255 + 1;
        }
        requireRoom(output, written, length);
        copyMatch(out, match, written, length);
      }
      written += length;
    }
    throw Lz4FrameReader.corrupt("a block does not end with literals");
  }

  static int copyLiterals(byte[] in, int from, int length, Output output, int written) {
    requireRoom(output, written, length);
    System.arraycopy(in, from, output.array, written, length);
    return written + length;
  }

  /** A match may overlap its own output. Each copy doubles how much of the pattern there is. */
  private static void copyMatch(byte[] out, int match, int start, int length) {
    if (length <= SHORT_MATCH_ROOM) {
      for (int i = 0; i < length; i++) {
        out[start + i] = out[match + i];
      }
      return;
    }
    for (int at = start, end = start + length; at < end; ) {
      int count = Math.min(at - match, end - at);
      System.arraycopy(out, match, out, at, count);
      at += count;
    }
  }

  /** Sums bytes up to the first below 255. There are {@code result / 255 + 1} of them. */
  private static int extraLength(byte[] in, int from, int end) {
    long total = 0;
    for (int at = from; at < end; at++) {
      total += Byte.toUnsignedInt(in[at]);
      if (total > Bytes.MAX_LENGTH) {
        break;
      }
      if (in[at] != (byte) 255) {
        return (int) total;
      }
    }
    throw Lz4FrameReader.corrupt("a length has no end");
  }

  private static void requireRoom(Output output, int written, int length) {
    if (length > output.end - written) {
      throw output.wrongLength("more");
    }
  }

  private static void copyWord(byte[] source, int from, byte[] target, int to) {
    WORD.set(target, to, (long) WORD.get(source, from));
  }
}
