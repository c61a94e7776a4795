package io.arrowflux.bench.report;

import static io.arrowflux.column.Expr.col;
import static io.arrowflux.schema.DataType.FLOAT32;
import static io.arrowflux.schema.DataType.FLOAT64;
import static io.arrowflux.schema.DataType.INT16;
import static io.arrowflux.schema.DataType.INT32;
import static io.arrowflux.schema.DataType.INT64;
import static io.arrowflux.schema.DataType.INT8;
import static io.arrowflux.schema.DataType.LARGE_UTF8;
import static io.arrowflux.schema.DataType.UINT16;
import static io.arrowflux.schema.DataType.UTF8;
import static io.arrowflux.schema.DataType.UTF8_VIEW;
import static io.arrowflux.schema.DataType.dictionaryOf;
import static io.arrowflux.schema.DataType.runsOf;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.column.SortKey;
import io.arrowflux.ipc.DecodeOptions;
import io.arrowflux.ipc.EncodeOptions;
import io.arrowflux.ipc.Format;
import io.arrowflux.rows.Rows;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import reactor.core.publisher.Flux;

/**
 * Runs before a benchmark warms up, so that the JIT has seen what it sees in a service: other types
 * and layouts, slices, and mapped and reused memory.
 */
public final class OtherWork implements InternalProfiler {
  private static final Duration LENGTH = Duration.ofSeconds(3);
  private static final int ROWS = 500;
  private static final List<DataType> NUMBERS =
      List.of(
          INT8,
          UINT16,
          INT32,
          INT64,
          FLOAT32,
          FLOAT64,
          new DataType.Decimal(20, 2),
          dictionaryOf(INT8, INT64),
          runsOf(INT32, INT32));
  private static final List<DataType> TEXTS =
      List.of(UTF8, LARGE_UTF8, UTF8_VIEW, dictionaryOf(INT16, UTF8));

  /** A class of another shape than the benchmarks have. */
  public record Reading(short sensor, Instant at, List<String> tags, Float level) {}

  /** Keeps the JIT from dropping the work. */
  public static long checksum;

  private boolean done;

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    if (done) {
      return;
    }
    done = true;
    try {
      Path file = Files.createTempFile("other-work", ".arrow");
      ArrowFlux.write(
              file, streamOf(mixedBatch()), EncodeOptions.defaults().withFormat(Format.FILE))
          .block();
      for (long end = System.nanoTime() + LENGTH.toNanos(); System.nanoTime() < end; ) {
        workOnce(file);
      }
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    return List.of();
  }

  @Override
  public String getDescription() {
    return "Works on other data first";
  }

  private static void workOnce(Path file) {
    RecordBatch batch = mixedBatch();
    DecodeOptions defaults = DecodeOptions.defaults();
    Flux.concat(
            ArrowFlux.read(file),
            ArrowFlux.read(file, defaults.withZeroCopy(true)),
            streamOf(batch.slice(3, ROWS / 2)).rebatch(ROWS).batches(),
            ArrowFlux.decode(ArrowFlux.encode(streamOf(batch)), defaults.withReusedMemory(true)))
        .doOnNext(OtherWork::use)
        .blockLast();
    streamOf(batch)
        .groupBy(TEXTS.get(1).toString(), "int8")
        .aggregate(Aggregate.sum("int32"), Aggregate.max("float32"))
        .batches()
        .blockLast();
    Rows<Reading> readings = Rows.of(Reading.class);
    checksum +=
        Flux.range(0, ROWS)
            .map(i -> new Reading(i.shortValue(), Instant.ofEpochSecond(i), List.of("t" + i), 1f))
            .transform(readings.toBatches())
            .transform(readings.fromBatches())
            .count()
            .block();
  }

  private static void use(RecordBatch batch) {
    for (DataType type : NUMBERS) {
      Column numbers = batch.column(type.toString());
      boolean whole = !(type instanceof DataType.FloatingPoint || type instanceof DataType.Decimal);
      for (int row = 0; row < numbers.length(); row++) {
        if (!numbers.isNull(row)) {
          checksum +=
              whole
                  ? numbers.getLong(row) + numbers.getInt(row)
                  : type instanceof DataType.Decimal
                      ? numbers.get(row).hashCode()
                      : (long) numbers.getDouble(row);
        }
      }
      checksum += numbers.cast(FLOAT64).length();
    }
    for (DataType type : TEXTS) {
      Column texts = batch.column(type.toString());
      for (int row = 0; row < texts.length(); row++) {
        checksum +=
            texts.isNull(row) ? 0 : texts.getString(row).length() + texts.getBytes(row).length;
      }
      TEXTS.forEach(other -> checksum += texts.cast(other).length());
    }
    String key =
        batch.schema().field(Math.floorMod(checksum, NUMBERS.size() + TEXTS.size())).name();
    checksum +=
        batch.sort(SortKey.descending(key)).columns().size()
            + batch.partition(key).size()
            + batch.filter(col("int8").plus(col("float32")).gt(50)).columns().size();
  }

  /** Each column is named after its type. */
  private static RecordBatch mixedBatch() {
    BatchBuilder batch =
        RecordBatch.builder(
            Schema.of(
                Stream.concat(NUMBERS.stream(), TEXTS.stream())
                    .map(type -> Field.nullable(type.toString(), type))
                    .toList()));
    for (int column = 0; column < NUMBERS.size() + TEXTS.size(); column++) {
      ColumnBuilder values = batch.column(column);
      for (int row = 0; row < ROWS; row++) {
        if (column % 2 == 1 && row % 9 == 0) {
          values.appendNull();
        } else if (column >= NUMBERS.size()) {
          values.appendString("a text".repeat(row % 4) + row % 10);
        } else if (NUMBERS.get(column) instanceof DataType.FloatingPoint) {
          values.appendDouble(row % 40);
        } else if (NUMBERS.get(column) instanceof DataType.Decimal) {
          values.append(row % 40);
        } else {
          values.appendLong(row % 40);
        }
      }
    }
    return batch.build();
  }

  private static ArrowStream streamOf(RecordBatch batch) {
    return ArrowStream.of(batch.schema(), Flux.just(batch, batch));
  }
}
