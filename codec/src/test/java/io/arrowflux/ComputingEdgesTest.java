package io.arrowflux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Column;
import io.arrowflux.column.Expr;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** Cases that random data seldom reaches. */
class ComputingEdgesTest {
  private static final DataType MONEY = new DataType.Decimal(10, 2, 128);

  @Test
  void aDecimalKeyIsNotJoinedWithAFloat() {
    LookupTable table = LookupTable.of(batch("k", DataType.FLOAT64, 0.1), "k");

    assertThatThrownBy(() -> stream(batch("k", MONEY, new BigDecimal("0.10"))).innerJoin(table))
        .hasMessageContaining("cast one");
  }

  @Test
  void oneLargeRowOfATableDoesNotMakeALargeBatch() {
    BatchBuilder rows =
        RecordBatch.builder(
            Schema.of(Field.required("k", DataType.INT64), Field.required("text", DataType.UTF8)));
    LongStream.range(0, 20_000)
        .forEach(key -> rows.addRow(key, key == 0 ? "x".repeat(100_000) : ""));
    ArrowStream zeros = stream(batch("k", DataType.INT64, Collections.nCopies(400, 0L).toArray()));

    assertThat(
            zeros
                .leftJoin(LookupTable.of(rows.build(), "k"))
                .batches()
                .map(RecordBatch::byteSize)
                .toIterable())
        .hasSizeGreaterThan(3)
        .allMatch(size -> size < 9 << 20);
  }

  @Test
  void aSlowReplacementDoesNotUndoALaterOne() {
    RecordBatch old = batch("k", DataType.INT64, 1L);
    RecordBatch fresh = batch("k", DataType.INT64, 2L);
    LookupTable table = LookupTable.of(old, "k");
    Sinks.One<RecordBatch> slow = Sinks.one();

    CompletableFuture<Void> first =
        table.replace(ArrowStream.of(old.schema(), slow.asMono().flux())).toFuture();
    table.replace(stream(fresh)).block();
    slow.tryEmitValue(old).orThrow();
    first.join();

    assertThat(stream(fresh).innerJoin(table).batches().blockLast()).isEqualTo(fresh);
  }

  @Test
  void aRowIsInOneDayWhenClocksGoBackAcrossMidnight() {
    RecordBatch rows =
        batch(
            "at",
            new DataType.Timestamp(io.arrowflux.schema.TimeUnit.SECOND, "America/St_Johns"),
            Instant.parse("2010-11-07T03:00:00Z"),
            Instant.parse("2010-11-07T03:01:00Z"));

    RecordBatch days =
        stream(rows)
            .groupBy()
            .window(Window.calendar("at", ChronoUnit.DAYS))
            .aggregate(Aggregate.count().as("n"))
            .batches()
            .single()
            .block();

    assertThat(days.column("n").asList()).containsExactly(2L);
  }

  @Test
  void literalsKeepTheirMeaning() {
    RecordBatch rows =
        batch("d", MONEY, new BigDecimal("2.00")).withColumn("i", Expr.lit(2).cast(DataType.INT8));
    Expr chosen =
        Expr.when(Expr.lit(false))
            .then(Expr.col("i"))
            .when(Expr.lit(false))
            .then(Expr.col("d"))
            .otherwise(0.1);

    assertThat(rows.withColumn("x", chosen).column("x").get(0)).isEqualTo(new BigDecimal("0.10"));
    assertThat(
            rows.withColumn("x", Expr.col("i").in(1, Expr.lit(null).cast(DataType.INT64)))
                .column("x")
                .get(0))
        .isNull();
    assertThat(rows.filter(Expr.col("d").lt(1e300)).rowCount()).isEqualTo(1);
    assertThatThrownBy(() -> rows.filter(Expr.col("i").in(Expr.lit(1).mod(0))))
        .isInstanceOf(ArrowException.class);
  }

  private static RecordBatch batch(String name, DataType type, Object... values) {
    return RecordBatch.of(Schema.of(Field.nullable(name, type)), Column.of(type, values));
  }

  private static ArrowStream stream(RecordBatch batch) {
    return ArrowStream.of(batch.schema(), Flux.just(batch));
  }
}
