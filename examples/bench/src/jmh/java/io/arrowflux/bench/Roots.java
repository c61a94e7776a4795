package io.arrowflux.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The peer's {@link Decoded}: a root for each batch, and one whose memory it writes to again. */
@State(Scope.Benchmark)
public class Roots {
  final List<VectorSchemaRoot> batches = new ArrayList<>();
  private VectorSchemaRoot output;

  @Setup
  public void load(Workload workload, ArrowJava arrow) throws IOException {
    try (ArrowStreamReader reader = arrow.reader(workload.bytes)) {
      VectorSchemaRoot current = reader.getVectorSchemaRoot();
      output = VectorSchemaRoot.create(current.getSchema(), arrow.allocator);
      output.allocateNew();
      while (reader.loadNextBatch()) {
        var root = VectorSchemaRoot.create(current.getSchema(), arrow.allocator);
        try (ArrowRecordBatch buffers = new VectorUnloader(current).getRecordBatch()) {
          new VectorLoader(root).load(buffers);
        }
        batches.add(root);
      }
    }
  }

  @TearDown
  public void close() {
    batches.forEach(VectorSchemaRoot::close);
    output.close();
  }

  VectorSchemaRoot emptiedOutput() {
    output.getFieldVectors().forEach(vector -> vector.reset());
    output.setRowCount(0);
    return output;
  }
}
