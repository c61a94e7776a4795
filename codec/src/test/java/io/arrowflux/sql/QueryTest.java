package io.arrowflux.sql;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import io.r2dbc.spi.R2dbcException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

@Timeout(120)
class QueryTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("io.arrowflux.sql.Db#all")
  private @interface OnEachDriver {}

  @OnEachDriver
  void rowsComeInBatchesAndTheConnectionIsClosed(Db db) throws Exception {
    List<RecordBatch> batches =
        Streams.all(db.query(db.series(2_500)).withMaxRows(1_000).batches());

    assertThat(batches).extracting(RecordBatch::rowCount).containsExactly(1_000, 1_000, 500);
    assertThat(Plain.rows(batches)).isEqualTo(Plain.rows(Streams.numbers(1, 2_500)));
    awaitClosed(db);
  }

  @OnEachDriver
  void cancellingStopsTheQuery(Db db) throws Exception {
    // Embedded H2 computes a whole result first.
    String sql = db.series(db.product.equals("h2") ? 50_000 : 1_000_000_000_000L);

    StepVerifier.create(db.query(sql).withMaxRows(100).batches(), 2)
        .expectNextCount(2)
        .thenCancel()
        .verify(Streams.PATIENCE);

    awaitClosed(db);
  }

  @OnEachDriver
  void aFailureIsTheDriversOwn(Db db) throws Exception {
    StepVerifier.create(db.query("select * from missing").batches())
        .expectError(db.isReactive() ? R2dbcException.class : SQLException.class)
        .verify(Streams.PATIENCE);

    awaitClosed(db);
  }

  @OnEachDriver
  void aValueThatItsChosenTypeCannotHoldFailsAfterTheRowsBeforeIt(Db db) throws Exception {
    StepVerifier.create(db.query(db.series(200)).withType("N", DataType.INT8).batches())
        .expectNextMatches(batch -> batch.rowCount() == 127)
        .expectErrorSatisfies(error -> Faults.assertFault(error, MISMATCH, "withType(\"n\""))
        .verify(Streams.PATIENCE);

    awaitClosed(db);
  }

  @OnEachDriver
  void parametersAreBoundAndDecimalsTakeTheChosenScale(Db db) {
    DataType money = new DataType.Decimal(9, 3);
    SqlQuery query =
        db.query("select cast($1 as varchar) as \"s\", cast(1.5 as numeric(4,1)) as \"d\"", "'; --")
            .withType("d", money);

    assertThat(Plain.rows(Streams.all(query.batches())))
        .containsExactly(List.of("'; --", new BigDecimal("1.500")));
  }

  @OnEachDriver
  void aLocalTimestampTakesAChosenZoneThatJavaLacks(Db db) {
    SqlQuery query =
        db.query("select timestamp '2026-07-01 12:00:00' as \"at\"")
            .withType("at", new DataType.Timestamp(TimeUnit.MICROSECOND, "EST"));

    assertThat(Plain.rows(Streams.all(query.batches())))
        .containsExactly(List.of(Instant.parse("2026-07-01T17:00:00Z")));
  }

  @OnEachDriver
  void anEmptyResultKeepsItsSchemaIfTheDriverTellsIt(Db db) {
    RecordBatch empty = db.read("select cast(1 as bigint) as \"n\" where 1 = 0");

    assertThat(empty.rowCount()).isZero();
    assertThat(empty.schema())
        .isEqualTo(db.isReactive() ? Schema.of() : Schema.of(Field.nullable("n", DataType.INT64)));
  }

  @OnEachDriver
  void anUnknownTypeNamesItsColumnAndTheWayOut(Db db) {
    SqlQuery query =
        db.query(
            "select %s as \"odd\""
                .formatted(
                    switch (db.product) {
                      case "h2" -> "cast(X'aced0005740001' || X'61' as java_object)";
                      case "duckdb" -> "union_value(a := 1)";
                      default -> "point(1, 2)";
                    }));

    StepVerifier.create(query.batches())
        .expectErrorSatisfies(error -> Faults.assertFault(error, UNSUPPORTED, "withType(\"odd\""))
        .verify(Streams.PATIENCE);
    if (!db.product.equals("h2")) {
      assertThat(query.withType("odd", DataType.UTF8).batches().blockFirst().column(0).getString(0))
          .contains("1");
    }
  }

  @OnEachDriver
  void anInsertQuotesNamesAndStaysInTheCallersTransaction(Db db) throws Exception {
    db.run("create table \"a \"\"b\"\"; drop\" (\"select?\" bigint, plain varchar(9))");
    RecordBatch batch = Streams.numbers(0, 20_001).rename("n", "select?");
    ArrowStream stream = ArrowStream.of(batch.schema(), Flux.just(batch, batch.slice(0, 0), batch));
    db.run("create view seen as select * from \"a \"\"b\"\"; drop\"");
    String count = "select count(*), sum(\"select?\") from seen";

    assertThat(db.insert("a \"b\"; drop", stream, false)).isEqualTo(40_002);
    assertThat(db.read(count).column(0).getLong(0)).isZero();
    db.insert("a \"b\"; drop", stream, true);
    assertThat(db.read(count).column(0).getLong(0)).isEqualTo(40_002);
    assertThat(db.read(count).column(1).get(0)).hasToString("400020000");
  }

  private static void awaitClosed(Db db) throws InterruptedException {
    while (db.open.get() > 0) {
      Thread.sleep(5);
    }
    assertThat(db.open).hasValue(0);
  }
}
