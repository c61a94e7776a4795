package io.arrowflux.compression;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;

/** ZSTD through zstd-jni, which users may exclude. */
final class ZstdCodec extends Codec {
  /** A block of four bytes can repeat one byte 128 Ki times. */
  private static final int GREATEST_RATIO = 32 << 10;

  /** Arrow C++'s default, which favours speed. */
  private static final int LEVEL = 1;

  private volatile boolean loaded;

  @Override
  public boolean isAvailable() {
    try {
      Class.forName("com.github.luben.zstd.ZstdException", false, ZstdCodec.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  @Override
  boolean isLoaded() {
    return loaded;
  }

  @Override
  public int greatestRatio() {
    return GREATEST_RATIO;
  }

  @Override
  int compress(Bytes input, byte[] output, int start) {
    load();
    return Jni.compress(input.toArrayBacked(), output, start);
  }

  @Override
  public void decompress(Bytes input, byte[] output, int start, int end) {
    load();
    Jni.decompress(input.toArrayBacked(), output, start, end - start);
  }

  private void load() {
    if (loaded) {
      return;
    }
    try {
      Jni.load();
      loaded = true;
    } catch (LinkageError e) {
      throw new ArrowException(
          ArrowException.Kind.UNSUPPORTED,
          "ZSTD needs a library that is missing or cannot load here; add com.github.luben:zstd-jni to the dependencies",
          e);
    }
  }

  /** The only class that names the library's types, so that all others load without it. */
  @SuppressWarnings("ByteBufferBackingArray") // toArrayBacked wraps the whole array
  private static final class Jni {
    private static final Spares<ZstdCompressCtx> COMPRESSORS =
        new Spares<>(() -> new ZstdCompressCtx().setLevel(LEVEL), ZstdCompressCtx::close);
    private static final Spares<ZstdDecompressCtx> DECOMPRESSORS =
        new Spares<>(ZstdDecompressCtx::new, ZstdDecompressCtx::close);

    static void load() {
      byte[] sample = new byte[128];
      int end = compress(ByteBuffer.allocate(1), sample, 0);
      decompress(ByteBuffer.wrap(sample, 0, end), new byte[1], 0, 1);
    }

    static int compress(ByteBuffer input, byte[] output, int start) {
      ZstdCompressCtx context = COMPRESSORS.take();
      try {
        return start
            + context.compressByteArray(
                output,
                start,
                output.length - start,
                input.array(),
                input.position(),
                input.remaining());
      } finally {
        COMPRESSORS.giveBack(context);
      }
    }

    static void decompress(ByteBuffer input, byte[] output, int start, int announced) {
      ZstdDecompressCtx context = DECOMPRESSORS.take();
      try {
        int length =
            context.decompressByteArray(
                output, start, announced, input.array(), input.position(), input.remaining());
        if (length != announced) {
          throw Codec.wrongLength("ZSTD", announced, Integer.toString(length));
        }
      } catch (ZstdException e) {
        throw e.getErrorCode() == Zstd.errDstSizeTooSmall()
            ? Codec.wrongLength("ZSTD", announced, "more")
            : new ArrowException(
                ArrowException.Kind.MALFORMED, "a ZSTD frame is corrupt: " + e.getMessage(), e);
      } finally {
        DECOMPRESSORS.giveBack(context);
      }
    }
  }
}
