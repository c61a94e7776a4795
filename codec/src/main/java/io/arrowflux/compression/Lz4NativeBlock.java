package io.arrowflux.compression;

import io.arrowflux.memory.Bytes;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Decodes a valid LZ4 block with native code. Any doubtful block is left to {@link Lz4Block}, which
 * also reports what is wrong with it.
 */
final class Lz4NativeBlock {
  static final int DECLINED = -1;

  /** For smaller blocks, the native call and the copy of the window cost more than they save. */
  private static final int LEAST_BYTES = 1024;

  private static final int WINDOW_BYTES = 64 << 10;
  private static final int LONG_LENGTH = 15;

  /**
   * Room for a window, its length, and a block of the usual size. Larger linked blocks are decoded
   * in Java.
   */
  private static final int JOINED_BYTES = 2 * WINDOW_BYTES + 1024;

  private static final Spares<byte[]> JOINED =
      new Spares<>(() -> new byte[JOINED_BYTES], unwanted -> {});

  private final LZ4SafeDecompressor decompressor;

  Lz4NativeBlock(LZ4SafeDecompressor decompressor) {
    this.decompressor = decompressor;
  }

  /** As {@link Lz4Block#decode}, or {@link #DECLINED}. */
  int decode(byte[] in, int from, int end, Lz4Block.Output out, int outFrom, int windowStart) {
    int window = Math.min(WINDOW_BYTES, outFrom - windowStart);
    if (end - from < LEAST_BYTES || (window > 0 && end - from > WINDOW_BYTES)) {
      return DECLINED;
    }
    try {
      int outEnd =
          window == 0
              ? outFrom
                  + decompressor.decompress(
                      in, from, end - from, out.array(), outFrom, out.end() - outFrom)
              : decodeLinked(in, from, end, out, outFrom - window, window);
      // The native code reads a match at distance 0 as zeros, where the format calls it corrupt.
      return hasFourZeros(out.array(), outFrom, outEnd) && mayHaveZeroDistance(in, from, end)
          ? DECLINED
          : outEnd;
    } catch (LZ4Exception e) {
      return DECLINED;
    }
  }

  /**
   * The native call takes no earlier output. So the window goes in front of the block, as further
   * literals of its first sequence, and is decoded again onto itself.
   */
  private int decodeLinked(
      byte[] in, int from, int end, Lz4Block.Output out, int windowAt, int window) {
    int token = in[from];
    int literals = (token >> 4) & LONG_LENGTH;
    int rest = from + 1;
    if (literals == LONG_LENGTH) {
      do {
        literals += Byte.toUnsignedInt(in[rest]);
      } while (in[rest++] == -1 && rest < end);
    }
    int beyondToken = literals + window - LONG_LENGTH;
    if (beyondToken < 0) {
      return DECLINED;
    }
    byte[] joined = JOINED.take();
    try {
      int at = 1 + beyondToken / 255;
      joined[0] = (byte) (token | LONG_LENGTH << 4);
      Arrays.fill(joined, 1, at, (byte) 255);
      joined[at++] = (byte) (beyondToken % 255);
      System.arraycopy(out.array(), windowAt, joined, at, window);
      System.arraycopy(in, rest, joined, at + window, end - rest);
      return windowAt
          + decompressor.decompress(
              joined, 0, at + window + end - rest, out.array(), windowAt, out.end() - windowAt);
    } finally {
      JOINED.giveBack(joined);
    }
  }

  /** Looks for four zero bytes in a row, since the shortest match has four bytes. */
  private static boolean hasFourZeros(byte[] bytes, int from, int end) {
    int last = end - Long.BYTES - 3;
    for (int at = from; at < last; at += Long.BYTES) {
      if (fourZerosStartIn(bytes, at)) {
        return true;
      }
    }
    return last >= from && fourZerosStartIn(bytes, last);
  }

  private static boolean fourZerosStartIn(byte[] bytes, int word) {
    long any =
        Bytes.longAt(bytes, word)
            | Bytes.longAt(bytes, word + 1)
            | Bytes.longAt(bytes, word + 2)
            | Bytes.longAt(bytes, word + 3);
    return ((any - 0x0101_0101_0101_0101L) & ~any & 0x8080_8080_8080_8080L) != 0; // a byte is zero
  }

  private static boolean mayHaveZeroDistance(byte[] in, int from, int end) {
    int read = from;
    while (read < end) {
      int token = in[read++];
      int literals = (token >> 4) & LONG_LENGTH;
      if (literals == LONG_LENGTH) {
        int more = 255;
        while (more == 255 && read < end && literals < end - read) {
          more = Byte.toUnsignedInt(in[read++]);
          literals += more;
        }
        if (more == 255) {
          return true;
        }
      }
      if (literals > end - read - Short.BYTES) {
        return literals != end - read;
      }
      read += literals;
      if ((in[read] | in[read + 1]) == 0) {
        return true;
      }
      read += Short.BYTES;
      if ((token & LONG_LENGTH) == LONG_LENGTH) {
        while (read < end && in[read++] == -1) {}
      }
    }
    return true;
  }
}
