package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.DecodeOptions;
import java.io.IOException;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Mono;

/** Decodes a whole stream, reading one value of each batch. */
public class DecodeBenchmark {
  private static final DecodeOptions ZERO_COPY = DecodeOptions.defaults().withZeroCopy(true);
  static final DecodeOptions REUSING = DecodeOptions.defaults().withReusedMemory(true);
  private static final DecodeOptions STRICT = DecodeOptions.defaults().withStrict(true);

  @Benchmark
  public void ours(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.decode(workload.chunks()), workload.probe::read));
  }

  @Benchmark
  public void oursZeroCopy(Workload workload, Answer answer) {
    answer.is(
        Total.of(ArrowFlux.decode(Mono.just(workload.bytes), ZERO_COPY), workload.probe::read));
  }

  @Benchmark
  public void oursReusing(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.decode(workload.chunks(), REUSING), workload.probe::read));
  }

  @Benchmark
  public void oursStrict(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.decode(workload.chunks(), STRICT), workload.probe::read));
  }

  /** In the table, these are its longest text and a number. */
  @Benchmark
  public void oursTwoColumns(Workload workload, Answer answer) {
    DecodeOptions two = DecodeOptions.defaults().withColumns(0, workload.probe.position());
    answer.is(Total.of(ArrowFlux.decode(workload.chunks(), two), new Probe(1)::read));
  }

  @Benchmark
  public void peer(Workload workload, ArrowJava arrow, Answer answer) throws IOException {
    answer.is(ArrowJava.sum(arrow.reader(workload.bytes), workload.probe::read));
  }

  @Benchmark
  public void peerStrict(Workload workload, ArrowJava arrow, Answer answer) throws IOException {
    answer.is(
        ArrowJava.sum(
            arrow.reader(workload.bytes),
            root -> {
              ValueVectorUtility.validateFull(root);
              return workload.probe.read(root);
            }));
  }
}
