package io.arrowflux.compression;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.arrowflux.error.ArrowException;
import io.arrowflux.memory.Bytes;
import java.nio.ByteBuffer;

/** ZSTD through zstd-jni, which users may exclude. */
final class ZstdCodec implements Codec {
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
  public boolean isLoaded() {
    return loaded;
  }

  @Override
  public int greatestRatio() {
    return GREATEST_RATIO;
  }

  @Override
  public Bytes compress(Bytes input) {
    load();
    return Jni.compress(input.toArrayBacked());
  }

  @Override
  public void decompress(Bytes input, byte[] output) {
    load();
    Jni.decompress(input.toArrayBacked(), output);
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
    static void load() {
      Bytes sample = compress(ByteBuffer.allocate(1));
      decompress(sample.toArrayBacked(), new byte[1]);
    }

    static Bytes compress(ByteBuffer input) {
      byte[] output =
          new byte[(int) Math.min(Bytes.MAX_LENGTH, Zstd.compressBound(input.remaining()))];
      try (var context = new ZstdCompressCtx()) {
        context.setLevel(LEVEL);
        return Bytes.of(
            output,
            0,
            context.compressByteArray(
                output, 0, output.length, input.array(), input.position(), input.remaining()));
      }
    }

    static void decompress(ByteBuffer input, byte[] output) {
      try (var context = new ZstdDecompressCtx()) {
        int length =
            context.decompressByteArray(
                output, 0, output.length, input.array(), input.position(), input.remaining());
        if (length != output.length) {
          throw Codec.wrongLength("ZSTD", output.length, Integer.toString(length));
        }
      } catch (ZstdException e) {
        throw e.getErrorCode() == Zstd.errDstSizeTooSmall()
            ? Codec.wrongLength("ZSTD", output.length, "more")
            : new ArrowException(
                ArrowException.Kind.MALFORMED, "a ZSTD frame is corrupt: " + e.getMessage(), e);
      }
    }
  }
}
