package io.arrowflux.bench;

import static io.arrowflux.column.Expr.col;
import static io.arrowflux.column.SortKey.ascending;
import static io.arrowflux.column.SortKey.descending;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.Expr;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Computes on batches in memory. The peers are the jobs in {@code peer.py}. */
public class KernelBenchmark {
  private static final DataType CODED = DataType.dictionaryOf(DataType.INT32, DataType.UTF8);

  /** The long text of the logs, as views. */
  @State(Scope.Benchmark)
  public static class Views {
    private List<Column> messages = List.of();

    @Setup
    public void cast(Decoded decoded) {
      messages =
          decoded.batches.stream()
              .map(batch -> batch.column("message").cast(DataType.UTF8_VIEW))
              .toList();
    }
  }

  @Benchmark
  public void sortNumber(Decoded decoded, Blackhole sink, Answer answer) {
    answer.is(
        sum(
            decoded.batches,
            batch -> batch.sort(ascending("price")),
            rows -> middleId(rows, sink)));
  }

  @Benchmark
  public void sortText(Decoded decoded, Blackhole sink, Answer answer) {
    answer.is(
        sum(
            decoded.batches,
            batch -> batch.sort(ascending("sym"), descending("qty")),
            rows -> middleId(rows, sink)));
  }

  @Benchmark
  public void partition(Decoded decoded, Blackhole sink, Answer answer) {
    answer.is(
        sum(
            decoded.batches,
            batch -> batch.partition("venue"),
            parts -> parts.stream().mapToLong(rows -> middleId(rows, sink)).sum()));
  }

  @Benchmark
  public void toDictionary(Decoded decoded, Answer answer) {
    answer.is(
        sum(decoded.batches, batch -> batch.column("sym").cast(CODED), KernelBenchmark::lastText));
  }

  @Benchmark
  public void viewsToText(Views views, Answer answer) {
    answer.is(sum(views.messages, texts -> texts.cast(DataType.UTF8), KernelBenchmark::lastText));
  }

  @Benchmark
  public void toDouble(Decoded decoded, Answer answer) {
    answer.is(
        sum(
            decoded.batches,
            batch -> batch.column("qty").cast(DataType.FLOAT64),
            numbers -> numbers.length() + (long) numbers.getDouble(numbers.length() - 1)));
  }

  @Benchmark
  public void where(Decoded decoded, Blackhole sink, Answer answer) {
    Expr large = col("qty").times(col("price")).gt(500_000).and(col("qty").ge(100));
    answer.is(Total.of(decoded.stream().filter(large).batches(), rows -> middleId(rows, sink)));
  }

  @Benchmark
  public void group(Decoded decoded, Answer answer) {
    ArrowStream groups =
        decoded.stream()
            .groupBy("sym")
            .aggregate(
                Aggregate.sum("qty").as("total"), Aggregate.mean("price"), Aggregate.max("price"));
    answer.is(
        Total.of(
            groups.batches(),
            rows ->
                rows.rowCount()
                    + IntStream.range(0, rows.rowCount())
                        .mapToLong(rows.column("total")::getLong)
                        .sum()));
  }

  private static <T, R> long sum(List<T> inputs, Function<T, R> step, ToLongFunction<R> read) {
    return inputs.stream().map(step).mapToLong(read).sum();
  }

  /** Asks for every column, since a batch may make one only when it is first used. */
  private static long middleId(RecordBatch batch, Blackhole sink) {
    sink.consume(batch.columns());
    return batch.rowCount() + batch.column("id").getLong(batch.rowCount() / 2);
  }

  private static long lastText(Column texts) {
    return texts.length() + (long) texts.getString(texts.length() - 1).chars().sum();
  }
}
