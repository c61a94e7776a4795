package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.Column;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** Decodes embeddings, and gives each row to its user as a new array. */
public class EmbeddingsBenchmark {
  @Benchmark
  public void ours(Workload workload, Blackhole sink, Answer answer) {
    answer.is(
        Total.of(
            ArrowFlux.decode(workload.chunks(), DecodeBenchmark.REUSING),
            batch -> read(batch.column(1), sink)));
  }

  @Benchmark
  public void peer(Workload workload, ArrowJava arrow, Blackhole sink, Answer answer)
      throws IOException {
    answer.is(
        ArrowJava.sum(
            arrow.reader(workload.bytes),
            root -> read((FixedSizeListVector) root.getVector(1), sink)));
  }

  private static long read(Column embeddings, Blackhole sink) {
    long sum = 0;
    for (int row = 0; row < embeddings.length(); row++) {
      sum += use(embeddings.getFloats(row), sink);
    }
    return sum;
  }

  private static long read(FixedSizeListVector embeddings, Blackhole sink) {
    int size = embeddings.getListSize();
    FloatBuffer floats =
        embeddings
            .getDataVector()
            .getDataBuffer()
            .nioBuffer(0, embeddings.getValueCount() * size * Float.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asFloatBuffer();
    long sum = 0;
    for (int row = 0; row < embeddings.getValueCount(); row++) {
      float[] embedding = new float[size];
      floats.get(embedding);
      sum += use(embedding, sink);
    }
    return sum;
  }

  private static long use(float[] embedding, Blackhole sink) {
    sink.consume(embedding);
    return Float.floatToRawIntBits(embedding[embedding.length - 1]) & 0xFFFF;
  }
}
