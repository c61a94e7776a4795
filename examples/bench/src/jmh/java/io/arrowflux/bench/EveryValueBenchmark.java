package io.arrowflux.bench;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.openjdk.jmh.annotations.Benchmark;

/** Decodes a whole stream and reads all of it. Each side copies out each text's bytes. */
public class EveryValueBenchmark {
  @Benchmark
  public void ours(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.decode(workload.chunks()), EveryValueBenchmark::sum));
  }

  @Benchmark
  public void peer(Workload workload, ArrowJava arrow, Answer answer) throws IOException {
    answer.is(ArrowJava.sum(arrow.reader(workload.bytes), EveryValueBenchmark::sum));
  }

  @Benchmark
  public void oursFile(Workload workload, Answer answer) {
    answer.is(Total.of(ArrowFlux.read(workload.path()), EveryValueBenchmark::sum));
  }

  @Benchmark
  public void oursMapped(Workload workload, Answer answer) {
    answer.is(
        Total.of(ArrowFlux.read(workload.path(), FileBenchmark.MAPPED), EveryValueBenchmark::sum));
  }

  @Benchmark
  public void peerFile(Workload workload, ArrowJava arrow, Answer answer) throws IOException {
    var reader = new ArrowFileReader(FileChannel.open(workload.path()), arrow.allocator);
    answer.is(ArrowJava.sum(reader, EveryValueBenchmark::sum));
  }

  private static long sum(RecordBatch batch) {
    long sum = 0;
    for (Column column : batch.columns()) {
      sum += sum(column, batch.rowCount());
    }
    return sum;
  }

  private static long sum(VectorSchemaRoot root) {
    long sum = 0;
    for (FieldVector vector : root.getFieldVectors()) {
      sum += sum(vector, root.getRowCount());
    }
    return sum;
  }

  private static long sum(Column column, int rows) {
    long sum = 0;
    if (column.type() instanceof DataType.FloatingPoint) {
      for (int row = 0; row < rows; row++) {
        sum += Double.doubleToRawLongBits(column.getDouble(row));
      }
    } else if (column.type() instanceof DataType.Utf8) {
      for (int row = 0; row < rows; row++) {
        sum += column.getBytes(row)[0];
      }
    } else if (column.type() instanceof DataType.Bool) {
      for (int row = 0; row < rows; row++) {
        sum += column.getBoolean(row) ? 1 : 0;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        sum += column.isNull(row) ? 0 : column.getLong(row);
      }
    }
    return sum;
  }

  private static long sum(FieldVector vector, int rows) {
    long sum = 0;
    if (vector instanceof Float8Vector numbers) {
      for (int row = 0; row < rows; row++) {
        sum += Double.doubleToRawLongBits(numbers.get(row));
      }
    } else if (vector instanceof VarCharVector texts) {
      for (int row = 0; row < rows; row++) {
        sum += texts.get(row)[0];
      }
    } else if (vector instanceof BitVector bits) {
      for (int row = 0; row < rows; row++) {
        sum += bits.get(row);
      }
    } else if (vector instanceof TimeStampVector times) {
      for (int row = 0; row < rows; row++) {
        sum += times.isNull(row) ? 0 : times.get(row);
      }
    } else if (vector instanceof DateDayVector days) {
      for (int row = 0; row < rows; row++) {
        sum += days.isNull(row) ? 0 : days.get(row);
      }
    } else {
      var integers = (BigIntVector) vector;
      for (int row = 0; row < rows; row++) {
        sum += integers.isNull(row) ? 0 : integers.get(row);
      }
    }
    return sum;
  }
}
