package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.schema.DataType;
import java.io.IOException;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Mono;

/** Decodes a whole stream, reading one value of each batch. */
public class DecodeBenchmark {
  private static final DecodeOptions ZERO_COPY = DecodeOptions.defaults().withZeroCopy(true);
  private static final DecodeOptions STRICT = DecodeOptions.defaults().withStrict(true);

  /** A float64 in the market data, and an int64 in the wide workload. */
  private static final int COLUMN = 2;

  @Benchmark
  public long ours(Workload workload) {
    return Total.of(ArrowFlux.decode(workload.chunks()), DecodeBenchmark::oneValue);
  }

  @Benchmark
  public long oursZeroCopy(Workload workload) {
    return Total.of(
        ArrowFlux.decode(Mono.just(workload.bytes), ZERO_COPY), DecodeBenchmark::oneValue);
  }

  @Benchmark
  public long oursStrict(Workload workload) {
    return Total.of(ArrowFlux.decode(workload.chunks(), STRICT), DecodeBenchmark::oneValue);
  }

  @Benchmark
  public long peer(Workload workload, ArrowJava arrow) throws IOException {
    return arrow.sum(workload, DecodeBenchmark::oneValue);
  }

  @Benchmark
  public long peerStrict(Workload workload, ArrowJava arrow) throws IOException {
    return arrow.sum(
        workload,
        root -> {
          ValueVectorUtility.validateFull(root);
          return oneValue(root);
        });
  }

  private static long oneValue(RecordBatch batch) {
    Column column = batch.column(COLUMN);
    int row = batch.rowCount() - 1;
    return column.type() instanceof DataType.Int
        ? column.getLong(row)
        : (long) column.getDouble(row);
  }

  private static long oneValue(VectorSchemaRoot root) {
    int row = root.getRowCount() - 1;
    return root.getVector(COLUMN) instanceof BigIntVector integers
        ? integers.get(row)
        : (long) ((Float8Vector) root.getVector(COLUMN)).get(row);
  }
}
