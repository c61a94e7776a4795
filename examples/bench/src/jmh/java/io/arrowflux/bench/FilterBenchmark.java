package io.arrowflux.bench;

import io.arrowflux.column.RecordBatch;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Keeps half the rows at random. Each batch has its own choice, which no processor can learn. */
@State(Scope.Benchmark)
public class FilterBenchmark {
  private final SplittableRandom random = new SplittableRandom(1);
  private List<boolean[]> choices = List.of();

  @Setup
  public void choose(Decoded decoded) {
    choices = decoded.batches.stream().map(batch -> coins(batch.rowCount())).toList();
  }

  @Benchmark
  public void ours(Workload workload, Decoded decoded, Answer answer) {
    long sum = 0;
    for (int i = 0; i < choices.size(); i++) {
      boolean[] keep = choices.get(i);
      RecordBatch kept = decoded.batches.get(i).filter(row -> keep[row]);
      sum += workload.probe.read(kept);
    }
    answer.is(sum);
  }

  @Benchmark
  public void peer(Workload workload, Roots roots, Answer answer) {
    long sum = 0;
    for (int i = 0; i < choices.size(); i++) {
      VectorSchemaRoot kept = roots.emptiedOutput();
      filter(roots.batches.get(i), choices.get(i), kept);
      sum += workload.probe.read(kept);
    }
    answer.is(sum);
  }

  /** The rows are listed once and without a branch, for all columns. */
  private static void filter(VectorSchemaRoot source, boolean[] keep, VectorSchemaRoot target) {
    int[] rows = new int[keep.length];
    int count = 0;
    for (int row = 0; row < keep.length; row++) {
      rows[count] = row;
      count += keep[row] ? 1 : 0;
    }
    for (int column = 0; column < source.getFieldVectors().size(); column++) {
      FieldVector from = source.getVector(column);
      FieldVector to = target.getVector(column);
      for (int i = 0; i < count; i++) {
        to.copyFromSafe(rows[i], i, from);
      }
    }
    target.setRowCount(count);
  }

  private boolean[] coins(int count) {
    boolean[] coins = new boolean[count];
    for (int i = 0; i < count; i++) {
      coins[i] = random.nextBoolean();
    }
    return coins;
  }
}
