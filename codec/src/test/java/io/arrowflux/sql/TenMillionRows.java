package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import reactor.core.publisher.Mono;

/** Reads far more than its heap from PostgreSQL, through both drivers, for a slow subscriber. */
public final class TenMillionRows {
  private static final long ROWS = 10_000_000;

  private TenMillionRows() {}

  public static void main(String[] arguments) throws SQLException {
    for (Db db : List.of(Db.postgresql(), Db.postgresqlReactive())) {
      try (db) {
        long sum =
            db.query("select n, md5(n::text), now() from (" + db.series(ROWS) + ") t")
                .batches()
                .index()
                .concatMap(
                    batch ->
                        Mono.just(batch.getT2())
                            .delayUntil(
                                any ->
                                    batch.getT1() == 1
                                        ? Mono.delay(Duration.ofSeconds(3))
                                        : Mono.empty()),
                    0)
                .map(
                    batch ->
                        IntStream.range(0, batch.rowCount())
                            .mapToLong(batch.column(0)::getLong)
                            .sum())
                .reduce(0L, Long::sum)
                .block();
        assertThat(sum).isEqualTo(ROWS * (ROWS + 1) / 2);
        System.out.println(db + ": all " + ROWS + " rows");
      }
    }
  }
}
