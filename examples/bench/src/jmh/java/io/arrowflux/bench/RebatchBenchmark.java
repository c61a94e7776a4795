package io.arrowflux.bench;

import io.arrowflux.ArrowStream;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Joins small batches of one size into large ones. */
public class RebatchBenchmark {
  private static final int ROWS = 8192;

  @Benchmark
  public void ours(Workload workload, Decoded decoded, Answer answer) {
    var small = ArrowStream.of(decoded.batches.get(0).schema(), Flux.fromIterable(decoded.batches));
    answer.is(Total.of(small.rebatch(ROWS).batches(), workload.probe::read));
  }

  /** Appends a whole group in one call, and without comparing schemas. */
  @Benchmark
  public void peer(Workload workload, Roots roots, Answer answer) {
    List<VectorSchemaRoot> small = roots.batches;
    int group = ROWS / small.get(0).getRowCount();
    long sum = 0;
    for (int first = 0; first < small.size(); first += group) {
      VectorSchemaRoot large = roots.emptiedOutput();
      VectorSchemaRootAppender.append(
          false, large, small.subList(first, first + group).toArray(VectorSchemaRoot[]::new));
      sum += workload.probe.read(large);
    }
    answer.is(sum);
  }
}
