package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import java.nio.ByteBuffer;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import reactor.core.publisher.Flux;

/** Decodes and encodes again a stream of a given shape, to show that cost follows size alone. */
@State(Scope.Benchmark)
public class ScalingBenchmark {
  @Param("" + Workload.CHUNK_BYTES)
  public int chunkBytes;

  private List<ByteBuffer> chunks = List.of();

  @Setup
  public void cut(Workload workload) {
    chunks = Workload.cut(workload.bytes, chunkBytes);
  }

  @Benchmark
  public long ours(OutputBuffer output) {
    return Total.of(
        ArrowFlux.decode(Flux.fromIterable(chunks), in -> ArrowFlux.encode(in)), output::write);
  }
}
