package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.Compression;
import io.arrowflux.ipc.EncodeOptions;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Encodes all of a workload, compressed. The peer is pyarrow, as Arrow Java's LZ4 is too slow. */
public class CompressBenchmark {
  @Benchmark
  public void lz4(Decoded decoded, OutputBuffer output, Answer answer) {
    answer.is(encode(decoded, Compression.LZ4, output));
  }

  @Benchmark
  public void zstd(Decoded decoded, OutputBuffer output, Answer answer) {
    answer.is(encode(decoded, Compression.ZSTD, output));
  }

  private static long encode(Decoded decoded, Compression codec, OutputBuffer output) {
    EncodeOptions options = EncodeOptions.defaults().withCompression(codec);
    return Total.of(ArrowFlux.encode(Flux.fromIterable(decoded.batches), options), output::write);
  }
}
