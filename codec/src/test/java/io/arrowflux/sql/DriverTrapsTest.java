package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import reactor.core.publisher.Flux;

/** Values that one driver or another changes, if it is trusted. */
@Timeout(60)
class DriverTrapsTest {
  private static final TimeZone ORIGINAL_ZONE = TimeZone.getDefault();
  private static final String MYSQL = "mysql mariadb";
  private static final DataType DURATION = new DataType.Duration(TimeUnit.MICROSECOND);
  private static final DataType LOCAL = new DataType.Timestamp(TimeUnit.MICROSECOND, "");
  private static final DataType ZONED = new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");

  @BeforeAll
  static void moveToNewYork() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterAll
  static void moveBack() {
    TimeZone.setDefault(ORIGINAL_ZONE);
  }

  @On("duckdb")
  void aListOfJsonKeepsItsElements(Db db) throws Exception {
    assertThat(values(db.query("select ['{\"a\": 1, \"b\": 2}'::json, null] x")))
        .containsExactly(Arrays.asList("{\"a\": 1, \"b\": 2}", null));
    db.run("create table j(x json[])");

    db.insert("j", db.read("select ['1'::json, 'true', '{\"a\":1,\"b\":\"''\"}'] x"));

    assertThat(db.texts("select unnest(x)::varchar from j"))
        .containsExactly("1", "true", "{\"a\":1,\"b\":\"'\"}");
  }

  @On("duckdb")
  void structsAndMapsGoBothWays(Db db) throws Exception {
    db.run("create table t as select {'a': 1, 'b c': ['x', null]} s, map {'a=b': null::int} m");
    RecordBatch read = db.read("select * from t");

    db.insert("t", read);

    assertThat(Plain.rows(List.of(read)))
        .containsExactly(
            List.of(List.of(1, Arrays.asList("x", null)), List.of(Arrays.asList("a=b", null))));
    assertThat(db.texts("select count(distinct (s, m)) || ' of ' || count(*) from t"))
        .containsExactly("1 of 2");
    assertRefused(
        db, "t", "s", DataType.structOf(Field.nullable("other", DataType.INT32)), List.of(1));
  }

  @On("duckdb postgresql")
  void infinityIsNoTimestamp(Db db) {
    for (String type :
        List.of(
            "date",
            "timestamp",
            "timestamptz",
            "timestamp(3)",
            db.is("duckdb") ? "timestamp_ns" : "timestamp(0)")) {
      assertUnreadable(db.query("select 'infinity'::" + type + " x"));
    }
    assertThat(values(db.query("select '-infinity'::timestamp x").withType("x", DataType.UTF8)))
        .containsExactly("-infinity");
  }

  @On(MYSQL)
  void aTinyintOfOneDigitIsNotAlwaysABoolean(Db db) throws Exception {
    db.run(
        "create table r(x tinyint(1), b bit(1))",
        "insert into r values(0, 0), (1, 1), (2, 1), (-1, null)");

    assertUnreadable(db.query("select x from r"));
    assertThat(values(db.query("select x from r").withType("x", DataType.INT16)))
        .containsExactly(0, 1, 2, -1);
    assertThat(values(db.query("select b from r"))).containsExactly(false, true, true, null);
  }

  @On(MYSQL)
  void aTimeMayBeNegativeOrLongerThanADay(Db db) throws Exception {
    db.run("create table r(x time(6))", "insert into r values('25:30:00'), ('-00:20:00.05')");
    db.insert("r", batch("x", DURATION, Duration.ofMinutes(-30)));
    SqlQuery query = db.query("select x from r");

    assertUnreadable(query);
    assertThat(values(query.withType("x", DURATION)))
        .containsExactly(
            Duration.parse("PT25H30M"), Duration.parse("-PT20M0.05S"), Duration.ofMinutes(-30));
    assertThat(values(query.withType("x", DataType.UTF8)))
        .containsExactly("25:30:00", "-00:20:00.05", "-00:30:00");
    assertThat(db.texts("select cast(x as char) from r")).endsWith("-00:30:00.000000");
  }

  @On(value = MYSQL, r2dbc = false)
  void instantsKeepTheirValueInAnySessionZone(Db db) throws Exception {
    db.run("create table r(x timestamp(6) null)", "set time_zone = '+05:30'", "set sql_mode = ''");
    List<Instant> instants =
        Stream.of("2024-06-01T12:00:00Z", "2024-11-03T05:30:00Z", "2024-11-03T06:30:00Z")
            .map(Instant::parse)
            .toList();
    RecordBatch batch = batch("x", ZONED, instants.toArray());

    ArrowJdbc.insert(db.admin, "r", ArrowStream.of(batch.schema(), Flux.just(batch))).block();

    assertThat(db.texts("select floor(unix_timestamp(x)) from r"))
        .containsExactly("1717243200", "1730611800", "1730615400");
    assertThat(values(ArrowJdbc.query(db.admin, "select x from r where x >= ?", instants.get(1))))
        .isEqualTo(instants.subList(1, 3));
    assertThat(db.texts("select concat(@@time_zone, @@sql_mode)")).containsExactly("+05:30");
  }

  @On(MYSQL)
  void aZeroDateIsNeitherADateNorNull(Db db) throws Exception {
    db.run(
        "set sql_mode = ''",
        "create table r(x date, t datetime)",
        "insert into r values(null, null), ('0000-00-00', '0000-00-00')");

    assertUnreadable(db.query("select x from r"));
    assertUnreadable(db.query("select t as x from r"));
    assertThat(values(db.query("select x from r").withType("x", DataType.UTF8)))
        .containsExactly(null, "0000-00-00");
  }

  @On(value = MYSQL, r2dbc = false)
  void aLenientSessionStillCutsNothing(Db db) throws Exception {
    db.run("set sql_mode = ''", "create table r(x mediumint)");
    RecordBatch batch = batch("x", DataType.INT32, 1 << 30);

    assertThatThrownBy(
            ArrowJdbc.insert(db.admin, "r", ArrowStream.of(batch.schema(), Flux.just(batch)))
                ::block)
        .hasMessageContaining("Out of range");
    assertThat(db.count("r")).isZero();
  }

  @On("sqlite")
  void sqlitesTypesGoByItsValues(Db db) throws Exception {
    db.run(
        "create table r(p numeric, x, g text, q integer)",
        "insert into r values(5, 1, 'a', null), (2.5, '007', 'b', 5)");

    assertThat(values(db.query("select p from r")))
        .containsExactly(new BigDecimal("5.0"), new BigDecimal("2.5"));
    assertThat(values(db.query("select sum(q) from r group by g order by g")))
        .containsExactly(null, 5L);
    assertThat(values(db.query("select x from r"))).containsExactly("1", "007");
    assertUnreadable(db.query("select x from r").withMaxRows(1));
  }

  @On("sqlite")
  void sqliteIsGivenNothingThatItWouldChange(Db db) throws Exception {
    db.run("create table r(x text, n integer, f real, d numeric)");

    db.insert("r", batch("x", DataType.listOf(DataType.INT32), List.of(1, 2)));

    assertThat(db.texts("select x from r")).containsExactly("[1,2]");
    assertRefused(db, "r", "n", DataType.UINT64, new BigInteger("18446744073709551615"));
    assertRefused(db, "r", "n", DataType.UTF8, "007");
    assertRefused(db, "r", "f", DataType.FLOAT64, Double.NaN);
    assertRefused(db, "r", "f", DataType.INT64, 9007199254740993L);
    assertRefused(
        db, "r", "d", new DataType.Decimal(30, 20), new BigDecimal("0.12345678901234567891"));
  }

  @On("postgresql")
  void postgresqlsOwnTypesAreText(Db db) throws Exception {
    db.run(
        "create type interval_kind as enum('daily')",
        "create table t(x interval_kind, xs interval_kind[], j jsonb[])",
        "insert into t values ('daily', '{daily}', array['{\"a\": 1}'::jsonb])");

    db.insert("t", db.read("select * from t"));

    assertThat(Plain.rows(List.of(db.read("select * from t"))))
        .hasSize(2)
        .containsOnly(
            List.of(
                "daily", db.isReactive() ? "{daily}" : List.of("daily"), List.of("{\"a\": 1}")));
    assertThat(values(db.query("select time '24:00:00' x").withType("x", DataType.UTF8)))
        .containsExactly("24:00:00");
    assertUnreadable(db.query("select time '24:00:00' x"));
  }

  @On("postgresql")
  void aNumberWithoutDigitsGoesByTheFirstBatch(Db db) {
    SqlQuery growing =
        db.query("select x from (values (1::numeric), (2.25), (1e-20)) t(x)").withMaxRows(1);

    assertThat(values(db.query("select sum(n::bigint) from generate_series(1, 3) n")))
        .containsExactly(new BigDecimal("6"));
    assertThat(values(db.query("select 9.5::numeric(10,2)")))
        .containsExactly(new BigDecimal("9.50"));
    assertThat(values(db.query("select 'NaN'::numeric"))).containsExactly(Double.NaN);
    assertThat(values(db.query("select array[1.5, null]")))
        .containsExactly(Arrays.asList(new BigDecimal("1.5"), null));
    assertThat(growing.batches().take(2).blockLast().column(0).get(0, BigDecimal.class))
        .isEqualByComparingTo("2.25");
    assertUnreadable(growing);
  }

  @On("postgresql")
  void anArrayMayHaveMoreDimensions(Db db) throws Exception {
    db.run("create table t(x integer[])");
    DataType matrix = DataType.listOf(DataType.listOf(DataType.INT32));
    List<List<Integer>> value = List.of(List.of(1, 2), List.of(3, 4));

    db.insert("t", batch("x", matrix, value));

    assertUnreadable(db.query("select x from t"));
    assertThat(values(db.query("select x from t").withType("x", matrix))).containsExactly(value);
  }

  @On("postgresql duckdb h2 hsqldb derby " + MYSQL)
  void aValueThatWouldBeRoundedOrCutIsRefused(Db db) throws Exception {
    String zoned =
        db.is(MYSQL) ? "timestamp null" : db.is("derby") ? "date" : "timestamp with time zone";
    String seconds = db.is(MYSQL) ? "datetime" : db.is("derby") ? "date" : "timestamp(0)";
    db.run(
        "create table r(x numeric(10,2), t %s, d date, s %s, v varchar(3), n integer, c time)"
            .formatted(zoned, seconds));
    LocalDateTime noon = LocalDateTime.of(2024, 6, 1, 12, 0);

    assertRefused(db, "r", "x", new DataType.Decimal(10, 3), new BigDecimal("1.255"));
    assertRefused(db, "r", "x", DataType.FLOAT64, 0.1 + 0.2);
    assertRefused(db, "r", "t", LOCAL, noon);
    assertRefused(db, "r", "d", LOCAL, noon);
    assertRefused(db, "r", "s", LOCAL, noon.plusNanos(500_000_000));
    assertRefused(db, "r", "s", ZONED, noon.toInstant(ZoneOffset.UTC));
    assertRefused(db, "r", "n", DataType.FLOAT64, 1.5);
    assertRefused(
        db,
        "r",
        "c",
        new DataType.Time(TimeUnit.NANOSECOND),
        LocalTime.ofNanoOfDay(db.is("postgresql duckdb") ? 1 : 500_000_000));
    if (!db.is("duckdb")) { // which has no lengths
      assertRefused(db, "r", "v", DataType.UTF8, "abc ");
    }
    assertThat(db.count("r")).isZero();
  }

  @On("postgresql duckdb h2 sqlite " + MYSQL)
  void nestedValuesGoIntoJson(Db db) throws Exception {
    db.run("create table r(j json)");
    DataType struct =
        DataType.structOf(
            Field.nullable("a", DataType.listOf(DataType.INT32)),
            Field.nullable("m", DataType.mapOf(DataType.UTF8, DataType.DATE32)));

    db.insert(
        "r",
        batch(
            "j",
            struct,
            List.of(Arrays.asList(1, null), Map.of("\"\n", LocalDate.of(2024, 2, 29)))));

    assertThat(db.texts("select j from r").get(0).replace(" ", "").replace("\\n", "\\u000a"))
        .isEqualTo("{\"a\":[1,null],\"m\":{\"\\\"\\u000a\":\"2024-02-29\"}}");
  }

  @On("h2")
  void aChosenTypeConvertsAsACastDoes(Db db) {
    assertThat(
            values(
                db.query("select cast(power(2, 62) as double precision) x")
                    .withType("x", DataType.INT64)))
        .containsExactly(1L << 62);
    assertUnreadable(db.query("select 9007199254740993 \"x\"").withType("x", DataType.FLOAT64));
    assertUnreadable(
        db.query("select cast(1e300 as double precision) \"x\"").withType("x", DataType.FLOAT32));
  }

  @On("derby hsqldb")
  void aDateOfAnUnknownDriverIsItsText(Db db) throws Exception {
    db.run("create table r(d date)", "insert into r values('2024-02-29')");

    assertThat(values(db.query("select d from r").withType("d", DataType.UTF8)))
        .containsExactly("2024-02-29");
  }

  private static List<Object> values(SqlQuery query) {
    return Plain.values(RecordBatch.concat(Streams.all(query.batches())).column(0));
  }

  private static RecordBatch batch(String name, DataType type, Object... values) {
    return RecordBatch.of(Schema.of(Field.nullable(name, type)), Column.of(type, values));
  }

  private static void assertUnreadable(SqlQuery query) {
    assertThatThrownBy(query.batches()::blockLast)
        .isInstanceOf(ArrowException.class)
        .hasMessageContaining("withType(\"x\"");
  }

  private static void assertRefused(
      Db db, String table, String column, DataType type, Object value) {
    assertThatThrownBy(
            () -> db.insert(table, batch(column, type, null, value)), "%s %s", column, value)
        .isInstanceOfSatisfying(
            ArrowException.class, error -> assertThat(error.fieldPath()).containsExactly(column))
        .hasMessageMatching(".*(in row 1 |cannot go into).*");
  }

  @On("postgresql")
  void arraysOfTextAreLists(Db db) {
    RecordBatch row =
        db.read(
            "select array['a', null, 'b,\"'], array['c']::varchar[], '{}'::text[], array['d']::char(1)[], array['e']::name[]");

    assertThat(row.columns().stream().map(column -> column.get(0)))
        .containsExactly(
            Arrays.asList("a", null, "b,\""), List.of("c"), List.of(), List.of("d"), List.of("e"));
  }

  @On(value = "duckdb", r2dbc = false)
  void describingRunsNothing(Db db) throws Exception {
    db.run("create table t(n int)");

    assertThatThrownBy(ArrowJdbc.describe(db.admin, "insert into t values (1); select 1")::block)
        .hasMessageContaining("one at a time");

    assertThat(db.count("t")).isZero();
  }

  @On(value = "postgresql", r2dbc = false)
  void aRowOfParametersKeepsItsTypes(Db db) {
    RecordBatch row =
        db.read(
            "select 10::int8 a, 9::int8 b, 2.0::numeric(2,1) c, timestamp '2020-01-01 03:00' d");

    RecordBatch got = db.read("select ? > ?, (7 / ?)::float8, date '2020-01-01' < ?", row);

    assertThat(got.columns().stream().map(column -> column.get(0)))
        .containsExactly(true, 3.5, true);
  }
}
