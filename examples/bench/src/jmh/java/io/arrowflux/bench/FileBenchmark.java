package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ipc.DecodeOptions;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.openjdk.jmh.annotations.Benchmark;

/** Opens and reads a file that the system has cached, reading one value of each batch. */
public class FileBenchmark {
  static final DecodeOptions MAPPED = DecodeOptions.defaults().withZeroCopy(true);

  @Benchmark
  public void ours(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.read(workload.path()), workload.probe::read));
  }

  @Benchmark
  public void oursMapped(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.read(workload.path(), MAPPED), workload.probe::read));
  }

  @Benchmark
  public void peer(Workload workload, ArrowJava arrow, Answer answer) throws IOException {
    var reader = new ArrowFileReader(FileChannel.open(workload.path()), arrow.allocator);
    answer.is(ArrowJava.sum(reader, workload.probe::read));
  }
}
