package io.arrowflux.bench;

import io.arrowflux.ArrowMessages;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import java.util.List;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import reactor.core.publisher.Flux;

/** A workload's batches, for cases that do not time decoding. */
@State(Scope.Benchmark)
public class Decoded {
  List<RecordBatch> batches = List.of();

  @Setup
  public void decode(Workload workload) {
    batches = ArrowMessages.decodeStream(workload.bytes);
  }

  ArrowStream stream() {
    return ArrowStream.of(batches.get(0).schema(), Flux.fromIterable(batches));
  }
}
