package io.arrowflux.expression;

import static io.arrowflux.Aggregate.count;
import static io.arrowflux.Aggregate.first;
import static io.arrowflux.Aggregate.last;
import static io.arrowflux.Aggregate.max;
import static io.arrowflux.Aggregate.mean;
import static io.arrowflux.Aggregate.min;
import static io.arrowflux.Aggregate.sum;
import static io.arrowflux.column.Expr.col;
import static io.arrowflux.expression.DuckDbOracle.comparable;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.Aggregate;
import io.arrowflux.ArrowStream;
import io.arrowflux.LookupTable;
import io.arrowflux.Window;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Seeded;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import reactor.core.publisher.Flux;

/**
 * Expressions, groups, windows and lookups give what DuckDB gives, in any layout and any batches.
 */
class AgainstDuckDbTest {
  private static DuckDbOracle duckDb;

  @BeforeAll
  static void open() throws SQLException {
    duckDb = new DuckDbOracle();
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  @Seeded
  void expressions(long seed) throws SQLException {
    Random random = Sample.random(seed);
    ArrowStream rows = loaded(random);
    var expressions = new RandomExpressions(random);

    for (int i = 0; i < 5; i++) {
      var value = expressions.any(1 + random.nextInt(3));
      var test = expressions.test(1 + random.nextInt(3));

      assertSame(
          rows.withColumn("v", value.ours()).select("id", "v"),
          "select id, " + value.sql() + " from t order by id");
      assertSame(
          rows.filter(test.ours()).select("id"),
          "select id from t where " + test.sql() + " order by id");
    }
  }

  @Seeded
  void groups(long seed) throws SQLException {
    Random random = Sample.random(seed);
    ArrowStream rows = loaded(random);
    List<String> keys = keys(random);

    assertThat(
            comparable(rows.groupBy(keys.toArray(String[]::new)).aggregate(aggregates()).batches()))
        .isEqualTo(
            duckDb.query(
                "select "
                    + listed(keys)
                    + aggregatesInSql("id")
                    + " from t group by all order by min(id)"));
  }

  @Seeded
  void windows(long seed) throws SQLException {
    Random random = Sample.random(seed);
    ArrowStream rows = loaded(random);
    List<String> keys = keys(random);
    int hop = Sample.pick(random, List.of(7, 30, 60));
    int size = hop * (1 + random.nextInt(3)) + (random.nextInt(4) == 0 ? 5 : 0);
    int lateness = Sample.pick(random, List.of(0, 10, 60));
    ChronoUnit unit =
        random.nextInt(3) == 0
            ? Sample.pick(random, List.of(ChronoUnit.DAYS, ChronoUnit.WEEKS))
            : null;
    List<RecordBatch> late = new ArrayList<>();
    Window window =
        (unit == null
                ? Window.hopping("ts", Duration.ofMinutes(size), Duration.ofMinutes(hop))
                : Window.calendar("ts", unit))
            .withLateness(Duration.ofMinutes(lateness))
            .withLateRows(batch -> late.add(batch.select("id")));
    String placed =
        unit == null
            ? "select *, to_timestamp(60 * %d * (floor(epoch(ts) / 60 / %1$d) - back)) as opens, opens + interval %d minutes as closes from t, range(5) as r(back) where closes > ts"
                .formatted(hop, size)
            : "select *, date_trunc('%s', ts) as opens, opens + interval 1 %1$s as closes from t where ts is not null"
                .formatted(unit);
    String prelude =
        "with placed as ("
            + placed
            + "), late as (select id from t where ts is null union select id from placed p where closes + interval "
            + lateness
            + " minutes <= (select max(ts) from t where id < p.id)) ";

    assertThat(
            comparable(
                rows.groupBy(keys.toArray(String[]::new))
                    .window(window)
                    .aggregate(aggregates())
                    .batches()))
        .isEqualTo(
            duckDb.query(
                prelude
                    + "select opens, closes, "
                    + listed(keys)
                    + aggregatesInSql("ts, id")
                    + " from placed where id not in (select id from late) group by all order by opens, min(id)"));
    assertThat(comparable(Flux.fromIterable(late)))
        .isEqualTo(duckDb.query(prelude + "select id from late order by id"));
  }

  @Seeded
  void lookups(long seed) throws SQLException {
    Random random = Sample.random(seed);
    ArrowStream rows = loaded(random);
    String[] keys =
        Stream.concat(
                Stream.of(Sample.pick(random, List.of("x", "s", "j"))),
                random.nextBoolean() ? Stream.of("b") : Stream.empty())
            .toArray(String[]::new);
    RecordBatch others =
        DuckDbOracle.rows(random, random.nextInt(30))
            .rename("id", "other")
            .rename("d", "extra")
            .select(
                Stream.concat(Stream.of("other", "extra"), Stream.of(keys)).toArray(String[]::new));
    duckDb.load("others", others);
    ArrowStream disguised = DuckDbOracle.disguised(random, others);
    LookupTable table =
        LookupTable.withRepeatedKeys(RecordBatch.builder(disguised.schema()).build(), keys);
    table.replace(disguised).block();

    for (String join : List.of("left", "inner")) {
      assertThat(
              comparable(
                  (join.equals("left") ? rows.leftJoin(table) : rows.innerJoin(table))
                      .select("id", "other", "extra")
                      .batches()))
          .isEqualTo(
              duckDb.query(
                  "select id, other, extra from t %s join others using (%s) order by id, other"
                      .formatted(join, String.join(",", keys))));
    }
  }

  private static void assertSame(ArrowStream ours, String sql) {
    List<List<Object>> expected = duckDb.query(sql);
    List<List<Object>> actual = comparable(ours.batches());
    for (int row = 0; row < Math.min(expected.size(), actual.size()); row++) {
      assertThat(actual.get(row)).as(sql).isEqualTo(expected.get(row));
    }
    assertThat(actual.size()).as(sql).isEqualTo(expected.size());
  }

  private static ArrowStream loaded(Random random) throws SQLException {
    RecordBatch rows = DuckDbOracle.rows(random, random.nextInt(20) == 0 ? 0 : random.nextInt(200));
    duckDb.load("t", rows);
    return DuckDbOracle.disguised(random, rows);
  }

  private static List<String> keys(Random random) {
    return Stream.of("i", "x", "d", "s", "b").filter(any -> random.nextInt(4) == 0).toList();
  }

  private static String listed(List<String> keys) {
    return keys.stream().map(key -> key + ", ").collect(Collectors.joining());
  }

  private static Aggregate[] aggregates() {
    List<Aggregate> all =
        new ArrayList<>(List.of(count(), count("s"), sum(col("i").times(col("j")))));
    Stream.of("j", "x", "y", "d").forEach(name -> Collections.addAll(all, sum(name), mean(name)));
    Stream.of("j", "x", "d", "s", "b", "local")
        .forEach(name -> Collections.addAll(all, min(name), max(name), first(name), last(name)));
    return all.toArray(Aggregate[]::new);
  }

  private static String aggregatesInSql(String order) {
    return "count(*), count(s), sum(i * j)"
        + Stream.of("j", "x", "y", "d")
            .map(", sum(%s), avg(%1$s)"::formatted)
            .collect(Collectors.joining())
        + Stream.of("j", "x", "d", "s", "b", "local")
            .map(
                name ->
                    ", min(%s), max(%1$s), first(%1$s order by %s) filter (%1$s is not null), last(%1$s order by %2$s) filter (%1$s is not null)"
                        .formatted(name, order))
            .collect(Collectors.joining());
  }
}
