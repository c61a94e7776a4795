package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import java.time.Duration;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads and loads far more than its heap, on each server and through both drivers. */
public final class TenMillionRows {
  private static final long ROWS = 10_000_000;

  private TenMillionRows() {}

  public static void main(String[] arguments) throws Exception {
    for (Db db :
        Stream.concat(Db.of("postgresql mariadb", false), Db.of("postgresql", true)).toList()) {
      try (db) {
        SqlQuery query =
            db.query("select n, md5(concat(n)) as h, now() as t from (" + db.series(ROWS) + ") t");
        long loaded =
            query
                .open(
                    in ->
                        db.insert(
                            "copied",
                            in.transform(TenMillionRows::pausing),
                            InsertOptions.defaults().withCreate(true)))
                .blockLast();

        assertThat(loaded).isEqualTo(ROWS);
        assertThat(db.texts("select sum(n) from copied where h = md5(concat(n))"))
            .containsExactly(String.valueOf(ROWS * (ROWS + 1) / 2));
        db.run("drop table copied");
        System.out.println(db + ": all " + ROWS + " rows");
      }
    }
  }

  private static Flux<RecordBatch> pausing(Flux<RecordBatch> batches) {
    return batches
        .index()
        .concatMap(
            each ->
                Mono.just(each.getT2())
                    .delayUntil(
                        any ->
                            each.getT1() == 1 ? Mono.delay(Duration.ofSeconds(3)) : Mono.empty()),
            0);
  }
}
