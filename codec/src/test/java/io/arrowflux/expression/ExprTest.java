package io.arrowflux.expression;

import static io.arrowflux.column.Expr.coalesce;
import static io.arrowflux.column.Expr.col;
import static io.arrowflux.column.Expr.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.Expr;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class ExprTest {
  private static final RecordBatch PAIRS =
      batch(
          "a",
          Column.of(DataType.INT64, 6, Long.MAX_VALUE, 8, null),
          "b",
          Column.of(DataType.INT32, 2, 2, 0, 0));

  @Test
  void aFaultNamesItsRowInTheStreamAndItsExpression() {
    ArrowStream stream = ArrowStream.of(PAIRS.schema(), Flux.just(PAIRS.slice(0, 1), PAIRS));

    StepVerifier.create(stream.withColumn("c", col("a").times(col("b")).plus(1)).batches())
        .expectNextCount(1)
        .verifyErrorMessage("mismatch: in row 2, (a * b) overflows int64");
    assertThatThrownBy(() -> PAIRS.filter(col("a").dividedBy(col("b")).isNull()))
        .hasMessage("mismatch: in row 2, (a / b) divides by zero");
    assertThatThrownBy(() -> values(PAIRS, coalesce(col("a").mod(col("b")), 0)))
        .hasMessageContaining("row 2");
    assertThatThrownBy(() -> values(PAIRS, col("a").cast(DataType.INT8)))
        .hasMessageContainingAll("row 1", "cast(a, int8)", "9223372036854775807")
        .hasMessageNotContaining("row 0");
    assertThatThrownBy(() -> values(PAIRS, lit(Long.MIN_VALUE).abs()))
        .hasMessageContaining("overflows");
  }

  @Test
  void aRowThatIsNotUsedCannotFail() {
    Expr risky = col("a").mod(col("b")).eq(0);

    assertThat(values(PAIRS, col("b").ne(0).and(risky))).containsExactly(true, false, false, false);
    assertThat(values(PAIRS, risky.or(col("b").eq(0)))).containsExactly(true, false, true, true);
    assertThat(values(PAIRS, coalesce(col("a"), col("a").mod(0), -1)))
        .containsExactly(6L, Long.MAX_VALUE, 8L, -1L);
    assertThat(values(PAIRS.slice(0, 0), lit(1).mod(0))).isEmpty();
  }

  @Test
  void aDictionarysUnusedValueCannotFail() {
    Column numbers =
        Column.of(
            DataType.dictionaryOf(DataType.INT8, DataType.UTF8), "none", "1", "2", null, "1", "2");

    assertThat(values(batch("a", numbers.slice(1, 5)), coalesce(col("a").cast(DataType.INT32), 0)))
        .containsExactly(1, 2, 0, 1, 2);
    assertThatThrownBy(() -> values(batch("a", numbers), col("a").cast(DataType.INT32)))
        .hasMessageContainingAll("row 0", "none");
  }

  @Test
  void typesAreCheckedBeforeAnyBatch() {
    ArrowStream none =
        ArrowStream.of(
            Schema.of(
                Field.nullable("s", DataType.UTF8),
                Field.nullable("at", new DataType.Timestamp(TimeUnit.SECOND, ""))),
            Flux.never());

    assertThatThrownBy(() -> none.filter(col("s").plus(1).gt(2)))
        .hasMessage("mismatch: in (s + 1), utf8 is no number");
    assertThatThrownBy(() -> none.filter(col("s")))
        .hasMessageContaining("a test must give a boolean");
    assertThatThrownBy(() -> none.filter(col("z").isNull())).hasMessageContainingAll("z", "at");
    assertThatThrownBy(() -> none.filter(col("at").lt(Instant.EPOCH)))
        .hasMessageContaining("only one of them has a time zone");
    assertThatThrownBy(() -> none.filter(col("at").lt("yesterday")))
        .hasMessageContainingAll("'yesterday'", "ISO 8601");
    assertThatThrownBy(() -> none.groupBy().aggregate(Aggregate.sum("s")))
        .hasMessage("mismatch: in sum(s), utf8 is no number");
  }

  @Test
  void comparisonsAreExact() {
    assertThat(values(batch("a", Column.ofLongs((1L << 53) + 1)), col("a").gt(0x1p53)))
        .containsExactly(true);
    assertThat(values(batch("a", Column.ofFloats(0.1f)), col("a").eq(0.1))).containsExactly(true);
    assertThat(
            values(
                batch("a", Column.of(DataType.UINT64, new BigInteger("18446744073709551615"))),
                col("a").plus(1).gt(col("a"))))
        .containsExactly(true);
    assertThat(values(batch("a", Column.of(DataType.INT8, 127)), col("a").lt(300)))
        .containsExactly(true);
    RecordBatch days = batch("a", Column.of(DataType.DATE32, "1969-12-31", "2024-03-01"));
    assertThat(values(days, col("a").lt("2024-03-01T00:00:00.001"))).containsExactly(true, true);
    assertThat(values(days, col("a").in("2024-03-01"))).containsExactly(false, true);
    assertThat(values(days, col("a").minus(LocalDate.EPOCH)))
        .containsExactly(Duration.ofDays(-1), Duration.ofDays(19_783));
    assertThat(values(days, col("a").truncate(ChronoUnit.MONTHS)))
        .containsExactly(LocalDate.of(1969, 12, 1), LocalDate.of(2024, 3, 1));
  }

  @Test
  void decimalsDivideExactlyOnRequest() {
    RecordBatch money = batch("a", Column.of(new DataType.Decimal(5, 2), new BigDecimal("10.00")));

    assertThat(values(money, col("a").dividedBy(3, 4, RoundingMode.HALF_EVEN)))
        .containsExactly(new BigDecimal("3.3333"));
    assertThat(values(money, col("a").times(0.1))).containsExactly(new BigDecimal("1.000"));
    assertThatThrownBy(() -> values(money, col("a").dividedBy(3, 4, RoundingMode.UNNECESSARY)))
        .hasMessageContaining("needs rounding");
    assertThatThrownBy(() -> values(money, col("a").times(new BigDecimal("9".repeat(36)))))
        .hasMessageContaining("overflows decimal128(38, 2)");
  }

  @Test
  void aStructsFieldIsNullWhereTheStructIs() {
    RecordBatch structs =
        batch(
            "a",
            Column.of(DataType.structOf(Field.required("n", DataType.INT32)), List.of(4), null));

    assertThat(values(structs, lit(8).mod(col("a").field("n")))).containsExactly(0L, null);
  }

  @Test
  void aTimeIsTruncatedInAnotherZone() {
    RecordBatch times =
        batch(
            "a",
            Column.of(
                new DataType.Timestamp(TimeUnit.SECOND, "UTC"),
                Instant.parse("2024-06-01T20:10:00Z")));

    assertThat(values(times, col("a").truncate(ChronoUnit.HOURS, ZoneId.of("Asia/Kolkata"))))
        .containsExactly(Instant.parse("2024-06-01T19:30:00Z"));
    assertThat(values(times, col("a").truncate(ChronoUnit.DAYS, ZoneId.of("Asia/Kolkata"))))
        .containsExactly(Instant.parse("2024-06-01T18:30:00Z"));
  }

  private static List<Object> values(RecordBatch batch, Expr expression) {
    return batch.withColumn("result", expression).column("result").asList();
  }

  private static RecordBatch batch(String name, Column column) {
    return RecordBatch.of(Schema.of(Field.nullable(name, column.type())), column);
  }

  private static RecordBatch batch(String name, Column column, String otherName, Column other) {
    return batch(name, column).withColumn(Field.nullable(otherName, other.type()), other);
  }
}
