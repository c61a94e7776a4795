package io.arrowflux.examples;

import static io.arrowflux.Aggregate.count;
import static io.arrowflux.Aggregate.max;
import static io.arrowflux.Aggregate.sum;
import static io.arrowflux.column.Expr.col;
import static io.arrowflux.column.Expr.when;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowFlux;
import io.arrowflux.ArrowStream;
import io.arrowflux.LookupTable;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The code of docs/computing.md. */
class ComputingManualTest {
  record Tick(Instant at, String sym, Double price, int qty) {}

  record Company(String sym, String sector) {}

  record Bar(
      Instant minute,
      String sym,
      Double open,
      Double high,
      Double low,
      Double close,
      long volume) {}

  private final ArrowStream trades =
      Rows.of(Tick.class).stream(
          Flux.just(
              tick(5, "ABC", 600.0, 1_000),
              tick(1, "ABC", 590.0, 900),
              tick(30, "XYZ", null, 7),
              tick(59, "ABC", null, 1),
              tick(60, "ABC", 2.0, 3)));

  @Test
  void expressions() {
    ArrowStream large =
        trades
            .withColumn("value", col("qty").times(col("price")))
            .filter(col("value").gt(500_000).and(col("sym").in("ABC", "XYZ")))
            .withColumn("size", when(col("qty").ge(1_000)).then("block").otherwise("lot"));

    assertThat(values(large, "size")).containsExactly("block", "lot");
  }

  @Test
  void aggregates() {
    ArrowStream totals =
        trades.groupBy("sym").aggregate(count(), sum("qty"), max("price").as("high"));

    assertThat(values(totals, "qty_sum")).containsExactly(1_904L, 7L);
  }

  @Test
  void candles(@TempDir Path folder) {
    ArrowFlux.write(folder.resolve("in"), trades).block();

    Candles.main(new String[] {folder.resolve("in").toString(), folder.resolve("out").toString()});

    assertThat(ArrowFlux.read(folder.resolve("out"), Rows.of(Bar.class)::fromStream).toIterable())
        .containsExactly(
            new Bar(Instant.EPOCH, "ABC", 590.0, 600.0, 590.0, 600.0, 1_901),
            new Bar(Instant.EPOCH, "XYZ", null, null, null, null, 7),
            new Bar(Instant.ofEpochSecond(60), "ABC", 2.0, 2.0, 2.0, 2.0, 3));
  }

  @Test
  void lookups() {
    RecordBatch companies = Rows.of(Company.class).toBatch(List.of(new Company("ABC", "food")));
    ArrowStream newCompanies = Rows.of(Company.class).stream(Flux.just(new Company("XYZ", "toys")));
    LookupTable sectors = LookupTable.of(companies, "sym");
    ArrowStream withSector = trades.leftJoin(sectors);
    Mono<Void> refreshed = sectors.replace(newCompanies);

    assertThat(values(withSector, "sector")).containsExactly("food", "food", null, "food", "food");
    refreshed.block();
    assertThat(values(withSector, "sector")).containsExactly(null, null, "toys", null, null);
  }

  private static Tick tick(int second, String sym, Double price, int qty) {
    return new Tick(Instant.ofEpochSecond(second), sym, price, qty);
  }

  private static List<Object> values(ArrowStream stream, String column) {
    return stream
        .batches()
        .toStream()
        .<Object>flatMap(batch -> batch.column(column).asList().stream())
        .toList();
  }
}
