package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowMessages;
import io.arrowflux.column.RecordBatch;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;

/**
 * Encodes a workload's first batch as often as the workload has batches. Arrow Java's writer is
 * tied to one root, and this spares it loading that for each batch.
 */
public class EncodeBenchmark {
  /** A batch from a builder, whose buffers lie apart. */
  @State(Scope.Benchmark)
  public static class Built {
    private List<RecordBatch> batches;

    @Setup
    public void build(Workload workload) {
      List<RecordBatch> all = ArrowMessages.decodeStream(workload.bytes);
      RecordBatch first = RecordBatch.builder(all.get(0).schema()).addRows(all.get(0)).build();
      batches = Collections.nCopies(all.size(), first);
    }
  }

  /** A root that holds the same batch. */
  @State(Scope.Benchmark)
  public static class Loaded {
    private ArrowStreamReader reader;
    private int count;

    @Setup
    public void load(Workload workload, ArrowJava arrow) throws IOException {
      count = (int) ArrowJava.sum(arrow.reader(workload.bytes), root -> 1);
      reader = arrow.reader(workload.bytes);
      reader.loadNextBatch();
    }

    @TearDown(Level.Trial)
    public void close() throws IOException {
      reader.close();
    }
  }

  @Benchmark
  public void ours(Built built, OutputBuffer output, Answer answer) {
    answer.is(Total.of(ArrowFlux.encode(Flux.fromIterable(built.batches)), output::write));
  }

  @Benchmark
  public void peer(Loaded loaded, OutputBuffer output, Answer answer) throws IOException {
    try (var writer = new ArrowStreamWriter(loaded.reader.getVectorSchemaRoot(), null, output)) {
      for (int i = 0; i < loaded.count; i++) {
        writer.writeBatch();
      }
      writer.end();
      answer.is(writer.bytesWritten());
    }
  }
}
