package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.CalendarInterval;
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
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Timeout(60)
class InsertTest {
  private static final String ANY = On.DIALECTS + " hsqldb derby";
  private static final InsertOptions CREATE = InsertOptions.defaults().withCreate(true);
  private static final Schema PRICES =
      Schema.of(Field.required("sym", DataType.UTF8), Field.nullable("px", DataType.FLOAT64));

  @On(ANY)
  void aTableIsMadeFromTheSchema(Db db) throws Exception {
    List<Field> fields =
        new ArrayList<>(
            List.of(
                Field.required("id", DataType.INT64),
                Field.nullable("on", DataType.BOOL),
                Field.nullable("u", DataType.UINT64),
                Field.nullable("Sym Name", DataType.dictionaryOf(DataType.INT8, DataType.UTF8)),
                Field.nullable("px", new DataType.Decimal(12, 2)),
                Field.nullable("x", DataType.FLOAT64),
                Field.nullable("raw", DataType.BINARY),
                Field.nullable("day", DataType.DATE32),
                Field.nullable("seen", new DataType.Timestamp(TimeUnit.NANOSECOND, ""))));
    List<Object> row =
        new ArrayList<>(
            List.of(
                1L,
                true,
                new BigInteger("18446744073709551615"),
                "\u00e9",
                new BigDecimal("9.50"),
                0.1 + 0.2,
                new byte[] {0, -1},
                LocalDate.of(2024, 2, 29),
                LocalDateTime.of(2024, 3, 10, 2, 30, 0, 1_000)));
    if (!db.is("derby")) {
      fields.add(Field.nullable("at", new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC")));
      row.add(Instant.parse("2024-11-03T06:30:00.000001Z"));
    }
    RecordBatch batch = RecordBatch.builder(Schema.of(fields)).addRow(row.toArray()).build();

    assertThat(db.insert("made", batch, CREATE)).isEqualTo(1);
    assertThat(db.insert("made", batch, CREATE)).isEqualTo(1);

    RecordBatch read = db.read("select * from made");
    for (int i = 0; i < fields.size(); i++) {
      assertThat(read.schema().field(i).name()).isEqualToIgnoringCase(fields.get(i).name());
      assertThat(Plain.values(read.column(i).cast(fields.get(i).type())))
          .hasSize(2)
          .containsOnly(Plain.values(batch.column(i)).get(0));
    }
  }

  @On(ANY)
  void aFailureLeavesNoRows(Db db) throws Exception {
    RecordBatch batch = Streams.numbers(0, 70_000);
    ArrowStream failing =
        ArrowStream.of(
            batch.schema(),
            Flux.just(batch).concatWith(Mono.error(new IllegalStateException("the source"))));
    db.run("create table t(n bigint)");

    assertThatThrownBy(db.insert("t", failing, InsertOptions.defaults())::block)
        .hasMessage("the source");
    assertThatThrownBy(db.insert("made", failing, CREATE)::block).hasMessage("the source");

    assertThat(db.count("t")).isZero();
    if (db.is("postgresql duckdb sqlite")) {
      assertThatThrownBy(() -> db.count("made")).isInstanceOf(SQLException.class);
    } else {
      assertThat(db.count("made")).isZero();
    }
    assertThat(db.open).hasValue(0);
  }

  @On
  void aViolatedConstraintUndoesAll(Db db) throws Exception {
    db.run("create table t(n bigint primary key)", "insert into t values (69999)");

    assertThatThrownBy(() -> db.insert("t", Streams.numbers(0, 70_000)))
        .isNotInstanceOf(ArrowException.class);

    assertThat(db.count("t")).isEqualTo(1);
  }

  @On
  void anErrorCountsRowsFromTheStartOfTheStream(Db db) throws Exception {
    db.run("create table t(n bigint)");
    Schema schema = Schema.of(Field.nullable("n", DataType.UINT64));
    RecordBatch bad = RecordBatch.builder(schema).addRow(1).addRow(BigInteger.TWO.pow(63)).build();
    ArrowStream stream =
        ArrowStream.of(schema, Flux.just(Streams.numbers(0, 70_000).conformTo(schema), bad));

    assertThatThrownBy(db.insert("t", stream, InsertOptions.defaults())::block)
        .hasMessageContaining("in row 70001 ")
        .hasMessageContaining("field \"n\"");
  }

  @On
  void anUpsertKeepsTheLastRowOfEachKey(Db db) throws Exception {
    InsertOptions byKey = CREATE.withKey("sym");

    db.insert(
        "prices",
        RecordBatch.builder(PRICES).addRow("a", 1.0).addRow("b", 2.0).addRow("a", 3.0).build(),
        byKey);
    db.insert(
        "prices", RecordBatch.builder(PRICES).addRow("b", null).addRow("B", 4.0).build(), byKey);

    assertThat(Plain.rows(List.of(db.read("select * from prices"))))
        .containsExactlyInAnyOrder(List.of("a", 3.0), Arrays.asList("b", null), List.of("B", 4.0));
  }

  @On("postgresql duckdb sqlite mysql mariadb")
  void anUpsertNeedsItsKeyToBeUnique(Db db) throws Exception {
    db.run("create table prices(sym varchar(9), px double precision)");

    assertThatThrownBy(
            () ->
                db.insert(
                    "prices",
                    RecordBatch.builder(PRICES).addRow("a", 1.0).build(),
                    CREATE.withKey("sym")))
        .hasMessageMatching("(?is).*(unique|conflict).*");
  }

  @On(ANY)
  void aMissingTableOrColumnIsNamed(Db db) throws Exception {
    db.run("create table prices(sym varchar(9))");
    RecordBatch batch = RecordBatch.builder(PRICES).addRow("a", 1.0).build();

    assertThatThrownBy(() -> db.insert("absent", batch))
        .hasMessageContaining("no table \"absent\"");
    assertThatThrownBy(() -> db.insert("prices", batch))
        .hasMessageContaining("no such column")
        .hasMessageContaining("px");
    assertThat(db.insert("prices", batch.drop("px").rename("sym", "SYM"))).isEqualTo(1);
  }

  @On
  void namesStayNames(Db db) throws Exception {
    String name = "a \"b\" `c`; drop";
    RecordBatch batch = Streams.numbers(0, 3).rename("n", "select?");

    db.insert(name, batch, CREATE);
    db.insert(name, batch);

    assertThat(
            db.count(
                db.is("mysql mariadb") ? "`a \"b\" ``c``; drop`" : "\"a \"\"b\"\" `c`; drop\""))
        .isEqualTo(6);
  }

  @On("postgresql duckdb h2 hsqldb derby")
  void aSchemaChoosesBetweenTablesOfOneName(Db db) throws Exception {
    db.run("create table t(n varchar(9))", "create schema other", "create table other.t(n bigint)");

    db.insert("other.t", Streams.numbers(0, 2));
    db.insert("t", Streams.numbers(0, 3));

    assertThat(List.of(db.count("other.t"), db.count("t"))).containsExactly(2L, 3L);
  }

  @On("mysql mariadb")
  void aTableThatCannotRollBackIsRefused(Db db) throws Exception {
    db.run("create table t(n bigint) engine = MyISAM");

    assertThatThrownBy(() -> db.insert("t", Streams.numbers(0, 2)))
        .hasMessageContaining("cannot be undone");
  }

  @On("h2 mysql mariadb")
  void aFailedCreatorLeavesTheRowsOfOthers(Db db) throws Exception {
    RecordBatch batch = Streams.numbers(0, 3);
    Flux<RecordBatch> failing =
        db.insert("t", ArrowStream.of(batch.schema(), Flux.just(batch)), CREATE)
            .thenMany(Flux.error(new IllegalStateException("the source")));

    assertThatThrownBy(db.insert("t", ArrowStream.of(batch.schema(), failing), CREATE)::block)
        .hasMessage("the source");

    assertThat(db.count("t")).isEqualTo(3);
  }

  @On("mysql mariadb")
  void mySqlUpsertsReplaceOnlyTheSameKey(Db db) throws Exception {
    db.run(
        "create table counted(id int auto_increment primary key, k varchar(9) unique)",
        "create table cut(k varchar(9), unique(k(3)))");
    RecordBatch keys = one(DataType.UTF8, "a", "a ", "A");
    RecordBatch numbered =
        RecordBatch.builder(
                Schema.of(Field.nullable("id", DataType.INT32), Field.nullable("k", DataType.UTF8)))
            .addRow(1, "a")
            .build();

    db.insert("made", keys, CREATE.withKey("k"));

    assertThat(db.count("made")).isEqualTo(3);
    assertThatThrownBy(() -> db.insert("counted", numbered, CREATE.withKey("k")))
        .hasMessageContaining("only unique key");
    assertThatThrownBy(() -> db.insert("cut", keys, CREATE.withKey("k")))
        .hasMessageContaining("k(3)");
  }

  @On("mysql mariadb")
  void mySqlKeepsLabelsAndSmallDecimals(Db db) throws Exception {
    db.run(
        "create table e(k enum('low','it''s'))",
        "create table s(k set('a','b'))",
        "create table d(k decimal(38,30))");
    String small = "0.000000123456789012345678901234";

    db.insert("e", one(DataType.UTF8, "it's"));
    db.insert("s", one(DataType.UTF8, "a,b", ""));
    db.insert("d", one(DataType.UTF8, small));

    assertThat(db.texts("select concat(k) from d")).containsExactly(small);
    for (String changed : List.of("2", "LOW", "b,a")) {
      assertThatThrownBy(() -> db.insert("e", one(DataType.UTF8, changed)))
          .hasMessageContaining("members");
      assertThatThrownBy(() -> db.insert("s", one(DataType.UTF8, changed)))
          .hasMessageContaining("members");
    }
  }

  @On(value = "postgresql", r2dbc = false)
  void postgreSqlKeepsSignsAndShortNames(Db db) throws Exception {
    db.run(
        "create table i(k interval primary key)",
        "create table n(k name)",
        "create table c(k \"char\")",
        "set intervalstyle = sql_standard");
    RecordBatch mixed =
        one(
            db.read("select interval '1 day'").column(0).type(),
            new CalendarInterval(-1, 2, 3_000_000_000L));

    ArrowJdbc.insert(
            db.admin, "i", ArrowStream.of(mixed.schema(), Flux.just(mixed)), CREATE.withKey("k"))
        .block();

    assertThat(db.texts("select k::text from i")).containsExactly("-0-1 +2 +0:00:03");
    assertThatThrownBy(() -> db.insert("n", one(DataType.UTF8, "é".repeat(32))))
        .hasMessageContaining("63 bytes");
    assertThatThrownBy(() -> db.insert("c", one(DataType.UTF8, "ab")))
        .hasMessageContaining("1 bytes");
  }

  private static RecordBatch one(DataType type, Object... values) {
    var rows = RecordBatch.builder(Schema.of(Field.nullable("k", type)));
    Stream.of(values).forEach(rows::addRow);
    return rows.build();
  }
}
