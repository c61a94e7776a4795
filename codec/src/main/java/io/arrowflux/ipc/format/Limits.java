package io.arrowflux.ipc.format;

import io.arrowflux.error.ArrowException;
import io.arrowflux.ipc.DecodeOptions;

/** The size limits of {@link DecodeOptions}, and the errors that name them. */
public final class Limits {
  private Limits() {}

  public static void checkMetadata(long bytes, DecodeOptions options) {
    check("the metadata has", bytes, options.maxMetadataBytes(), "maxMetadataBytes");
  }

  static void checkParsedMetadata(long bytes, DecodeOptions options) {
    check(
        "once read, the metadata takes at least",
        bytes,
        options.maxMetadataBytes(),
        "maxMetadataBytes");
  }

  public static void checkBuffers(long bytes, DecodeOptions options) {
    check("the buffers add up to at least", bytes, options.maxBodyBytes(), "maxBodyBytes");
  }

  public static void checkBody(long bytes, DecodeOptions options) {
    check("the body has", bytes, options.maxBodyBytes(), "maxBodyBytes");
  }

  public static void checkDecompressed(long bytes, DecodeOptions options) {
    check("the body decompresses to at least", bytes, options.maxBodyBytes(), "maxBodyBytes");
  }

  public static void checkGathered(long bytes, DecodeOptions options) {
    check(
        "this file cannot be streamed, only read from a path or gathered in memory, and has at least",
        bytes,
        options.maxBodyBytes(),
        "maxBodyBytes");
  }

  public static void checkDictionaries(long bytes, DecodeOptions options) {
    check("the dictionaries take", bytes, options.maxDictionaryBytes(), "maxDictionaryBytes");
  }

  /** The format counts rows in 64 bits, and Java's arrays in 32. */
  public static int rowCount(long rows) {
    if (rows < 0) {
      throw ArrowException.Kind.MALFORMED.because("the length is %d", rows);
    }
    if (rows > Integer.MAX_VALUE) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "a column has %d values, but holds at most %d; write smaller batches",
          rows, Integer.MAX_VALUE);
    }
    return (int) rows;
  }

  private static void check(String subject, long bytes, long limit, String option) {
    if (bytes > limit) {
      throw ArrowException.Kind.LIMIT_EXCEEDED.because(
          "%s %d bytes, over the limit of %d; the option is %s", subject, bytes, limit, option);
    }
  }
}
