package io.arrowflux.parquet;

import io.arrowflux.compression.Codec;
import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.Compression;
import io.arrowflux.memory.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Compresses and decompresses pages. The first use of a codec may block, to load its library. */
final class PageCodecs {
  private static final int HADOOP_HEADER_BYTES = 8;

  private PageCodecs() {}

  static CompressionCodec codecOf(Compression compression) {
    return switch (compression) {
      case NONE -> CompressionCodec.UNCOMPRESSED;
      case LZ4 -> CompressionCodec.LZ4_RAW;
      case ZSTD -> CompressionCodec.ZSTD;
    };
  }

  static Bytes compress(Compression compression, Bytes page) {
    if (compression == Compression.ZSTD) {
      Bytes withLength = Codec.ZSTD.compress(page);
      return withLength.slice(Long.BYTES, withLength.length() - Long.BYTES);
    }
    return compression == Compression.NONE
        ? page
        : Bytes.of(
            LZ4Factory.safeInstance()
                .fastCompressor()
                .compress(page.array(), page.start(), page.length()));
  }

  /** Gives exactly so many bytes, or fails. */
  static Bytes decompress(CompressionCodec codec, Bytes input, int length) {
    if (codec == CompressionCodec.UNCOMPRESSED || length == 0) {
      return length == 0 ? Bytes.EMPTY : input;
    } else if (length > (long) input.length() * Codec.ZSTD.greatestRatio()) {
      throw wrongLength(codec, length);
    }
    byte[] output = new byte[length];
    try {
      int found =
          switch (codec) {
            case SNAPPY ->
                Snappy.uncompressedLength(input.array(), input.start(), input.length()) == length
                    ? Snappy.uncompress(input.array(), input.start(), input.length(), output, 0)
                    : -1;
            case GZIP -> gunzip(input, output);
            case ZSTD -> {
              Codec.ZSTD.decompress(input, output, 0, length);
              yield length;
            }
            case LZ4 ->
                isHadoopsLz4(input, length)
                    ? hadoopsLz4(input, output)
                    : lz4(input, output, 0, length);
            case LZ4_RAW -> lz4(input, output, 0, length);
            default ->
                throw ArrowException.Kind.UNSUPPORTED.because(
                    "pages are compressed with %s; write the file with ZSTD, Snappy, gzip or LZ4",
                    codec);
          };
      if (found != length) {
        throw wrongLength(codec, length);
      }
    } catch (LinkageError | SnappyError e) {
      throw new ArrowException(
          ArrowException.Kind.UNSUPPORTED,
          "the native library for "
              + codec
              + " cannot be loaded; java.io.tmpdir must be writable and allow programs",
          e);
    } catch (IOException | LZ4Exception e) {
      throw new ArrowException(
          ArrowException.Kind.MALFORMED, "a page's " + codec + " data is corrupt", e);
    }
    return Bytes.of(output);
  }

  private static int gunzip(Bytes input, byte[] output) throws IOException {
    try (var gzip =
        new GZIPInputStream(
            new ByteArrayInputStream(input.array(), input.start(), input.length()), 64 << 10)) {
      int count = gzip.readNBytes(output, 0, output.length);
      return gzip.read() < 0 ? count : -1;
    }
  }

  private static int lz4(Bytes input, byte[] output, int at, int most) {
    return LZ4Factory.safeInstance()
        .safeDecompressor()
        .decompress(input.array(), input.start(), input.length(), output, at, most);
  }

  /**
   * Whether a page has Hadoop's framing. Writers use the name LZ4 for two formats: a plain block,
   * and Hadoop's blocks, each of which follows its two lengths.
   */
  private static boolean isHadoopsLz4(Bytes input, int length) {
    long at = 0;
    long total = 0;
    while (at <= input.length() - HADOOP_HEADER_BYTES) {
      total += Integer.toUnsignedLong(bigEndian(input, (int) at));
      at +=
          HADOOP_HEADER_BYTES + Integer.toUnsignedLong(bigEndian(input, (int) at + Integer.BYTES));
    }
    return at == input.length() && total == length;
  }

  private static int hadoopsLz4(Bytes input, byte[] output) {
    int written = 0;
    for (int at = 0; at < input.length(); ) {
      int size = bigEndian(input, at + Integer.BYTES);
      written +=
          lz4(input.slice(at + HADOOP_HEADER_BYTES, size), output, written, bigEndian(input, at));
      at += HADOOP_HEADER_BYTES + size;
    }
    return written;
  }

  private static int bigEndian(Bytes bytes, int at) {
    return Integer.reverseBytes(bytes.getInt(at));
  }

  private static ArrowException wrongLength(CompressionCodec codec, int length) {
    return ArrowException.Kind.MALFORMED.because(
        "a page announces %d bytes, which its %s data does not hold", length, codec);
  }
}
