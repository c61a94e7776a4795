package io.arrowflux.handmade;

import io.arrowflux.testing.Streams;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jpountz.xxhash.XXHashFactory;

/** Writes LZ4 frames with every option of the format, linked blocks included. */
public record Lz4Frames(int flags, int blockBytes) {
  public static final int INDEPENDENT = 0x20;
  public static final int BLOCK_CHECKSUMS = 0x10;
  public static final int CONTENT_SIZE = 0x08;
  public static final int CONTENT_CHECKSUM = 0x04;

  /** What pyarrow writes. */
  public static final Lz4Frames LINKED = new Lz4Frames(0, 64 << 10);

  private static final int WINDOW = 0xffff;
  private static final int CLOSING_LITERALS = 12;

  /** Each combination of the four flags. */
  public static Stream<Lz4Frames> all(int blockBytes) {
    return IntStream.range(0, 16).mapToObj(bits -> new Lz4Frames(bits << 2, blockBytes));
  }

  public byte[] frame(byte[] content) {
    var out = new ByteArrayOutputStream();
    byte[] descriptor =
        Streams.concat(
            new byte[] {(byte) (0x40 | flags), 0x40},
            has(CONTENT_SIZE) ? Wire.longs(content.length) : new byte[0]);
    out.writeBytes(Streams.concat(Wire.ints(0x184d2204), descriptor));
    out.write(hash(descriptor) >> 8);
    Map<Integer, Integer> seen = new HashMap<>();
    for (int from = 0; from < content.length; from += blockBytes) {
      if (has(INDEPENDENT)) {
        seen.clear();
      }
      int to = Math.min(content.length, from + blockBytes);
      byte[] block = block(content, from, to, seen);
      boolean stored = block.length >= to - from;
      block = stored ? Arrays.copyOfRange(content, from, to) : block;
      out.writeBytes(
          Streams.concat(Wire.ints(block.length | (stored ? Integer.MIN_VALUE : 0)), block));
      out.writeBytes(has(BLOCK_CHECKSUMS) ? Wire.ints(hash(block)) : new byte[0]);
    }
    out.writeBytes(has(CONTENT_CHECKSUM) ? Wire.ints(0, hash(content)) : Wire.ints(0));
    return out.toByteArray();
  }

  /** Bytes with runs, near and far repeats, and noise, so that every kind of sequence occurs. */
  public static byte[] content(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    for (int at = 1; at < length; at += random.nextInt(1 << random.nextInt(10))) {
      int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(17)));
      for (int left = 4 + random.nextInt(1 << random.nextInt(11));
          left > 0 && at < length;
          left--) {
        bytes[at] = bytes[at - distance];
        at++;
      }
    }
    return bytes;
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }

  private static byte[] block(byte[] content, int from, int to, Map<Integer, Integer> seen) {
    var out = new ByteArrayOutputStream();
    ByteBuffer words = ByteBuffer.wrap(content);
    int literals = from;
    int at = from;
    while (at < to - CLOSING_LITERALS - 4) {
      Integer match = seen.put(words.getInt(at), at);
      if (match == null || at - match > WINDOW) {
        at++;
        continue;
      }
      int length = 4;
      while (at + length < to - CLOSING_LITERALS
          && content[match + length] == content[at + length]) {
        length++;
      }
      writeLiterals(out, content, literals, at, Math.min(15, length - 4));
      out.write(Wire.ints(at - match), 0, 2);
      writeExtra(out, length - 4);
      at += length;
      literals = at;
    }
    writeLiterals(out, content, literals, to, 0);
    return out.toByteArray();
  }

  private static void writeLiterals(
      ByteArrayOutputStream out, byte[] content, int from, int to, int matchBits) {
    out.write(Math.min(15, to - from) << 4 | matchBits);
    writeExtra(out, to - from);
    out.write(content, from, to - from);
  }

  private static void writeExtra(ByteArrayOutputStream out, int length) {
    for (int left = length - 15; left >= 0; left -= 255) {
      out.write(Math.min(255, left));
    }
  }

  private static int hash(byte[] bytes) {
    return XXHashFactory.safeInstance().hash32().hash(bytes, 0, bytes.length, 0);
  }
}
