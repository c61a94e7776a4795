package io.arrowflux.bench;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;

/** Reads three numbers of each trade in one plain loop, from batches that are in memory. */
public class GettersBenchmark {
  @Benchmark
  public void ours(Decoded decoded, Answer answer) {
    long sum = 0;
    for (RecordBatch batch : decoded.batches) {
      sum += sum(batch);
    }
    answer.is(sum);
  }

  @Benchmark
  public void peer(Roots roots, Answer answer) {
    long sum = 0;
    for (VectorSchemaRoot root : roots.batches) {
      sum += sum(root);
    }
    answer.is(sum);
  }

  private static long sum(RecordBatch batch) {
    Column id = batch.column("id");
    Column qty = batch.column("qty");
    Column price = batch.column("price");
    int rows = batch.rowCount();
    long ids = 0;
    double turnover = 0;
    for (int row = 0; row < rows; row++) {
      ids += id.getLong(row);
      if (!price.isNull(row)) {
        turnover += qty.getInt(row) * price.getDouble(row);
      }
    }
    return ids + (long) turnover;
  }

  private static long sum(VectorSchemaRoot root) {
    var id = (BigIntVector) root.getVector("id");
    var qty = (IntVector) root.getVector("qty");
    var price = (Float8Vector) root.getVector("price");
    int rows = root.getRowCount();
    long ids = 0;
    double turnover = 0;
    for (int row = 0; row < rows; row++) {
      ids += id.get(row);
      if (!price.isNull(row)) {
        turnover += qty.get(row) * price.get(row);
      }
    }
    return ids + (long) turnover;
  }
}
