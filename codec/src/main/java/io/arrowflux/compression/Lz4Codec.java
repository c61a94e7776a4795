package io.arrowflux.compression;

import io.arrowflux.memory.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/** LZ4 frames: written by lz4-java's plain Java code, and read by {@link Lz4FrameReader}. */
final class Lz4Codec implements Codec {
  /** Each further byte of a match's length adds 255. */
  private static final int GREATEST_RATIO = 255;

  private static final long UNKNOWN_SIZE = -1;

  @Override
  public boolean isAvailable() {
    return true;
  }

  @Override
  public boolean isLoaded() {
    return true;
  }

  @Override
  public int greatestRatio() {
    return GREATEST_RATIO;
  }

  @SuppressWarnings("ByteBufferBackingArray") // toArrayBacked wraps the whole array
  @Override
  public Bytes compress(Bytes input) {
    ByteBuffer source = input.toArrayBacked();
    var output = new ByteArrayOutputStream(input.length() / 2);
    try (var frame =
        new LZ4FrameOutputStream(
            output,
            LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
            UNKNOWN_SIZE,
            LZ4Factory.safeInstance().fastCompressor(),
            hash(),
            LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE)) {
      frame.write(source.array(), source.position(), source.remaining());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Bytes.of(output.toByteArray());
  }

  @Override
  public void decompress(Bytes input, byte[] output) {
    new Lz4FrameReader(input.toArrayBacked(), output, hash()).readAll();
  }

  private static XXHash32 hash() {
    return XXHashFactory.safeInstance().hash32();
  }
}
