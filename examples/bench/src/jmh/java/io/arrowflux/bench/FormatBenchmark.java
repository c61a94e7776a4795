package io.arrowflux.bench;

import io.arrowflux.FileFormat;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.parquet.Parquet;
import io.arrowflux.text.Csv;
import io.arrowflux.text.JsonLines;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Reads a file that the system has cached, with its types inferred, or writes one to nowhere. */
@State(Scope.Benchmark)
public class FormatBenchmark {
  @Param("")
  public String file = "";

  @Benchmark
  public void readCsv(Answer answer) {
    answer.is(rowsOf(Csv.defaults()));
  }

  @Benchmark
  public void readJson(Answer answer) {
    answer.is(rowsOf(JsonLines.defaults()));
  }

  @Benchmark
  public void readParquet(Answer answer) {
    answer.is(rowsOf(Parquet.defaults()));
  }

  @Benchmark
  public void writeParquet(Decoded decoded, Answer answer) {
    answer.is(
        Total.of(
            Parquet.defaults().withRowGroupRows(262_144).encode(decoded.stream()),
            ByteBuffer::remaining));
  }

  private long rowsOf(FileFormat format) {
    return Total.of(format.read(Path.of(file)), RecordBatch::rowCount);
  }
}
