package io.arrowflux.compression;

import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/** LZ4 frames, with lz4-java's native block code where it loads, and plain Java elsewhere. */
final class Lz4Codec extends Codec {
  /** Each further byte of a match's length adds 255. */
  private static final int GREATEST_RATIO = 255;

  private static final int BLOCK_BYTES = 64 << 10;
  private static final int STORED_BLOCK = 1 << 31;

  /** The magic; version 1 with independent blocks; blocks of 64 KiB; the checksum of those two. */
  private static final Bytes HEADER =
      Bytes.of(new byte[] {0x04, 0x22, 0x4d, 0x18, 0x60, 0x40, (byte) 0x82});

  private record Blocks(LZ4Compressor compressor, @Nullable Lz4NativeBlock decoder) {}

  private volatile @Nullable Blocks blocks;

  @Override
  boolean isLoaded() {
    return blocks != null;
  }

  @Override
  public int greatestRatio() {
    return GREATEST_RATIO;
  }

  @SuppressWarnings("ByteBufferBackingArray") // toArrayBacked wraps the whole array
  @Override
  int compress(Bytes input, byte[] output, int start) {
    LZ4Compressor compressor = blocks().compressor;
    ByteBuffer source = input.toArrayBacked();
    HEADER.copyTo(0, output, start, HEADER.length());
    int at = start + HEADER.length();
    for (int from = source.position(); from < source.limit(); ) {
      int length = Math.min(BLOCK_BYTES, source.limit() - from);
      int content = at + Integer.BYTES;
      int written = compressor.compress(source.array(), from, length, output, content);
      boolean shrank = written < length;
      if (!shrank) {
        System.arraycopy(source.array(), from, output, content, length);
      }
      Bytes.putInt(output, at, shrank ? written : length | STORED_BLOCK);
      at = content + Math.min(written, length);
      from += length;
    }
    Bytes.putInt(output, at, 0);
    return at + Integer.BYTES;
  }

  @Override
  public void decompress(Bytes input, byte[] output, int start, int end) {
    new Lz4FrameReader(
            input.toArrayBacked(), new Lz4Block.Output(output, start, end), blocks().decoder)
        .readAll();
  }

  private Blocks blocks() {
    Blocks loaded = blocks;
    if (loaded == null) {
      loaded = load();
      blocks = loaded;
    }
    return loaded;
  }

  /** Not {@code fastestInstance}, which may choose code that uses {@code Unsafe}. */
  private static Blocks load() {
    try {
      LZ4Factory factory = LZ4Factory.nativeInstance();
      return new Blocks(factory.fastCompressor(), new Lz4NativeBlock(factory.safeDecompressor()));
    } catch (LinkageError | AssertionError | RuntimeException e) { // any of these can occur
      return new Blocks(LZ4Factory.safeInstance().fastCompressor(), null);
    }
  }
}
