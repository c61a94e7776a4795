package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.CalendarInterval;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.testing.Plain;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;

/** Each type is read exactly, and inserted exactly, in a zone whose clocks change. */
class ValuesTest {
  private static final TimeZone ORIGINAL_ZONE = TimeZone.getDefault();
  private static final String ALL = "h2 duckdb postgresql";

  /** The value is as {@link Plain} gives it. */
  private record Case(String products, String type, String literal, Object value) {}

  private static final List<Case> CASES =
      List.of(
          new Case(ALL, "boolean", "false", false),
          new Case(ALL, "integer", "-2147483647", -2147483647),
          new Case(ALL, "bigint", "9223372036854775807", Long.MAX_VALUE),
          new Case(
              "duckdb", "ubigint", "18446744073709551615", new BigInteger("18446744073709551615")),
          new Case(ALL, "real", "0.1", 0.1f),
          new Case(ALL, "double precision", "0.1", 0.1),
          new Case(ALL, "double precision", "'NaN'", Double.NaN),
          new Case(
              ALL,
              "numeric(38,10)",
              "'-1234567890123456789012345678.0123456789'",
              new BigDecimal("-1234567890123456789012345678.0123456789")),
          new Case("postgresql", "numeric", "'1e-50'", "0." + "0".repeat(49) + "1"),
          new Case(
              ALL,
              "varchar(30)",
              "'it''s \"\u00e9\ud83d\ude00\" \\ ; --'",
              "it's \"\u00e9\ud83d\ude00\" \\ ; --"),
          new Case(ALL, "varchar(30)", "''", ""),
          new Case("h2", "clob", "'long'", "long"),
          new Case(ALL, "date", "'1500-02-28'", LocalDate.of(1500, 2, 28)),
          new Case(ALL, "date", "'1582-10-10'", LocalDate.of(1582, 10, 10)),
          new Case("postgresql", "date", "'0044-03-15 BC'", LocalDate.of(-43, 3, 15)),
          new Case(ALL, "time(6)", "'23:59:59.999999'", LocalTime.of(23, 59, 59, 999_999_000)),
          new Case(
              ALL,
              "timestamp(6)",
              "'2024-03-10 02:30:00.000001'",
              LocalDateTime.of(2024, 3, 10, 2, 30, 0, 1000)),
          new Case(
              ALL,
              "timestamp(6)",
              "'1000-01-01 00:00:00.5'",
              LocalDateTime.of(1000, 1, 1, 0, 0, 0, 500_000_000)),
          new Case(
              ALL,
              "timestamp with time zone",
              "'2024-11-03 01:30:00.000001-05:00'",
              Instant.parse("2024-11-03T06:30:00.000001Z")),
          new Case(
              ALL,
              "timestamp with time zone",
              "'1500-01-01 00:00:00+00:00'",
              Instant.parse("1500-01-01T00:00:00Z")),
          new Case(
              "duckdb postgresql",
              "interval",
              "'-14 months 3 days 04:05:06.000007'",
              new CalendarInterval(-14, 3, 14_706_000_007_000L)),
          new Case(
              ALL,
              "uuid",
              "'f0112233-4455-6677-8899-aabbccddeeff'",
              new Plain.Hex("f0112233445566778899aabbccddeeff")),
          new Case("h2", "varbinary(9)", "X'00ff5c'", new Plain.Hex("00ff5c")),
          new Case("h2", "blob", "X'00ff5c'", new Plain.Hex("00ff5c")),
          new Case("duckdb", "blob", "'\\x00\\xFF\\x5C'", new Plain.Hex("00ff5c")),
          new Case("postgresql", "bytea", "'\\x00ff5c'", new Plain.Hex("00ff5c")),
          new Case("h2", "json", "json '{\"a\":[1]}'", "{\"a\":[1]}"),
          new Case("duckdb postgresql", "json", "'{\"a\":[1]}'", "{\"a\":[1]}"),
          new Case("postgresql", "jsonb", "'{\"a\":[1]}'", "{\"a\": [1]}"),
          new Case(ALL, "integer array", "array[1, null]", Arrays.asList(1, null)),
          new Case(
              ALL,
              "varchar array",
              "array['NULL', null, 'a, \"b''}]', '']",
              Arrays.asList("NULL", null, "a, \"b'}]", "")),
          new Case(
              ALL,
              "date array",
              "array[date '1500-02-28', null]",
              Arrays.asList(LocalDate.of(1500, 2, 28), null)),
          new Case(
              "duckdb postgresql",
              "timestamp[]",
              "array[timestamp '2024-03-10 02:30:00']",
              List.of(LocalDateTime.of(2024, 3, 10, 2, 30))),
          new Case(
              "duckdb",
              "struct(a integer, \"b c\" varchar[])",
              "{'a': 1, 'b c': ['x', null]}",
              List.of(1, Arrays.asList("x", null))),
          new Case(
              "duckdb",
              "map(varchar, integer)",
              "map {'a=b': null}",
              List.of(Arrays.asList("a=b", null))));

  @BeforeAll
  static void moveToNewYork() {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
  }

  @AfterAll
  static void moveBack() {
    TimeZone.setDefault(ORIGINAL_ZONE);
  }

  @ParameterizedTest
  @MethodSource("io.arrowflux.sql.Db#all")
  void valuesAndNullsSurviveBothWays(Db db) {
    var softly = new SoftAssertions();
    for (Case each : CASES) {
      if (each.products.contains(db.product)) {
        softly
            .assertThatCode(() -> check(db, each))
            .as(each.type + " " + each.literal)
            .doesNotThrowAnyException();
      }
    }
    softly.assertAll();
  }

  private static void check(Db db, Case each) throws SQLException {
    db.run("drop table if exists t");
    db.run(
        "create table t (id integer, v %s)"
            .formatted(
                each.type.equals("time(6)") && db.product.equals("duckdb") ? "time" : each.type));
    db.run("insert into t values (1, %s), (2, null)".formatted(each.literal));
    boolean untold =
        db.isReactive() && db.product.equals("postgresql") && each.value instanceof BigDecimal;
    Object value = untold ? ((BigDecimal) each.value).toPlainString() : each.value;

    RecordBatch read = db.read("select * from t order by id");
    assertThat(Plain.values(read.column(1))).containsExactly(value, null);

    db.run("delete from t");
    assertThat(db.insert("t", ArrowStream.of(read.schema(), Flux.just(read)), true)).isEqualTo(2);
    assertThat(db.read("select * from t order by id")).isEqualTo(read);
  }
}
