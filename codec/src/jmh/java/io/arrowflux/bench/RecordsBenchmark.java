package io.arrowflux.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arrowflux.ArrowFlux;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import reactor.core.publisher.Flux;

/** Market data as Java records, to bytes and back, beside loops written for this one schema. */
@State(Scope.Benchmark)
public class RecordsBenchmark {
  /** One row of the market data. */
  public record Tick(LocalDateTime ts, long qty, double bid, double ask, String sym, boolean buy) {}

  private static final Rows<Tick> TICKS = Rows.of(Tick.class);
  private static final int BATCH_ROWS = 8192;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;

  /** One batch's worth, written over and over. */
  private List<Tick> ticks = List.of();

  private int batches;

  @Setup
  public void load(Workload workload) {
    Flux<RecordBatch> all = ArrowFlux.decode(workload.chunks());
    ticks = all.transform(TICKS.fromBatches()).take(BATCH_ROWS).collectList().block();
    batches = (int) (Total.of(all, RecordBatch::rowCount) / BATCH_ROWS);
  }

  @Benchmark
  public long oursToBatches(OutputBuffer output) {
    Flux<Tick> all = Flux.range(0, batches * BATCH_ROWS).map(row -> ticks.get(row % BATCH_ROWS));
    return Total.of(ArrowFlux.encode(TICKS.stream(all)), output::write);
  }

  @Benchmark
  public void oursFromBatches(Workload workload, Blackhole sink) {
    ArrowFlux.decode(workload.chunks())
        .transform(TICKS.fromBatches())
        .doOnNext(sink::consume)
        .blockLast();
  }

  @Benchmark
  public long peerToBatches(Workload workload, ArrowJava arrow, OutputBuffer output)
      throws IOException {
    try (ArrowStreamReader forSchema = arrow.reader(workload.bytes);
        var writer = new ArrowStreamWriter(forSchema.getVectorSchemaRoot(), null, output)) {
      for (int i = 0; i < batches; i++) {
        fill(forSchema.getVectorSchemaRoot());
        writer.writeBatch();
      }
      writer.end();
      return writer.bytesWritten();
    }
  }

  @Benchmark
  public long peerFromBatches(Workload workload, ArrowJava arrow, Blackhole sink)
      throws IOException {
    return arrow.sum(workload, root -> read(root, sink));
  }

  private void fill(VectorSchemaRoot root) {
    var vectors = Vectors.of(root);
    root.getFieldVectors().forEach(vector -> vector.reset());
    for (int row = 0; row < BATCH_ROWS; row++) {
      Tick tick = ticks.get(row);
      vectors.ts.setSafe(row, micros(tick.ts));
      vectors.qty.setSafe(row, tick.qty);
      vectors.bid.setSafe(row, tick.bid);
      vectors.ask.setSafe(row, tick.ask);
      vectors.sym.setSafe(row, tick.sym.getBytes(UTF_8));
      vectors.buy.setSafe(row, tick.buy ? 1 : 0);
    }
    root.setRowCount(BATCH_ROWS);
  }

  private static long read(VectorSchemaRoot root, Blackhole sink) {
    var vectors = Vectors.of(root);
    for (int row = 0; row < root.getRowCount(); row++) {
      sink.consume(
          new Tick(
              time(vectors.ts.get(row)),
              vectors.qty.get(row),
              vectors.bid.get(row),
              vectors.ask.get(row),
              new String(vectors.sym.get(row), UTF_8),
              vectors.buy.get(row) != 0));
    }
    return root.getRowCount();
  }

  @SuppressWarnings("JavaLocalDateTimeGetNano") // the seconds are taken too
  private static long micros(LocalDateTime time) {
    return time.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND
        + time.getNano() / NANOS_PER_MICRO;
  }

  private static LocalDateTime time(long micros) {
    return LocalDateTime.ofEpochSecond(
        micros / MICROS_PER_SECOND,
        (int) (micros % MICROS_PER_SECOND) * NANOS_PER_MICRO,
        ZoneOffset.UTC);
  }

  private record Vectors(
      TimeStampVector ts,
      BigIntVector qty,
      Float8Vector bid,
      Float8Vector ask,
      VarCharVector sym,
      BitVector buy) {
    static Vectors of(VectorSchemaRoot root) {
      return new Vectors(
          (TimeStampVector) root.getVector("ts"),
          (BigIntVector) root.getVector("qty"),
          (Float8Vector) root.getVector("bid"),
          (Float8Vector) root.getVector("ask"),
          (VarCharVector) root.getVector("sym"),
          (BitVector) root.getVector("buy"));
    }
  }
}
