package io.arrowflux.parquet;

import io.arrowflux.ArrowMessages;
import io.arrowflux.error.ArrowException;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Reads any bytes as Parquet. The batches that it gives must pass the IPC decoder's checks. */
public final class ParquetTarget {
  private ParquetTarget() {}

  public static void fuzzerTestOneInput(byte[] file) {
    Parquet.defaults()
        .withMaxBytes(8 << 20)
        .read(ByteRanges.of(ByteBuffer.wrap(file)))
        .take(20)
        .onErrorComplete(ArrowException.class)
        .doOnNext(
            batch -> ArrowMessages.decodeStream(ByteBuffer.wrap(ArrowMessages.encodeStream(batch))))
        .blockLast(Duration.ofSeconds(20));
  }

  /** Writes the seeds into the given directory. */
  public static void main(String[] arguments) throws IOException {
    Seeds.write(LongStream.range(0, 300).mapToObj(ParquetTarget::seed).toList(), arguments[0]);
  }

  /** A sound file with no checksums, so that damage gets past them. */
  static byte[] seed(long seed) {
    byte[] file =
        ParquetTest.bytesOf(
            Conversions.options(Sample.random(seed)), Conversions.sample(seed).stream());
    ParquetTest.withoutChecksums(file);
    return file;
  }
}
