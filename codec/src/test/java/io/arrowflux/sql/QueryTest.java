package io.arrowflux.sql;

import static io.arrowflux.error.ArrowException.Kind.MISMATCH;
import static io.arrowflux.error.ArrowException.Kind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.testing.Faults;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import io.r2dbc.spi.R2dbcException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import reactor.test.StepVerifier;

@Timeout(60)
class QueryTest {
  @On
  void rowsComeInBatchesAndTheConnectionIsClosed(Db db) throws Exception {
    List<RecordBatch> batches =
        Streams.all(db.query(db.series(2_500)).withMaxRows(1_000).batches());

    assertThat(batches).extracting(RecordBatch::rowCount).containsExactly(1_000, 1_000, 500);
    assertThat(Plain.rows(batches)).isEqualTo(Plain.rows(Streams.numbers(1, 2_500)));
    db.awaitClosed();
  }

  @On
  void cancellingStopsTheQuery(Db db) throws Exception {
    // Embedded H2 computes a whole result first.
    String sql = db.series(db.product.equals("h2") ? 50_000 : 1_000_000_000_000L);

    StepVerifier.create(db.query(sql).withMaxRows(100).batches(), 2)
        .expectNextCount(2)
        .thenCancel()
        .verify(Streams.PATIENCE);

    db.awaitClosed();
  }

  @On
  void aFailureIsTheDriversOwn(Db db) throws Exception {
    StepVerifier.create(db.query("select * from missing").batches())
        .expectError(db.isReactive() ? R2dbcException.class : SQLException.class)
        .verify(Streams.PATIENCE);

    db.awaitClosed();
  }

  @On
  void aValueThatItsChosenTypeCannotHoldFailsAfterTheRowsBeforeIt(Db db) throws Exception {
    StepVerifier.create(db.query(db.series(200)).withType("N", DataType.INT8).batches())
        .expectNextMatches(batch -> batch.rowCount() == 127)
        .expectErrorSatisfies(error -> Faults.assertFault(error, MISMATCH, "withType(\"n\""))
        .verify(Streams.PATIENCE);

    db.awaitClosed();
  }

  @On
  void parametersAreBoundAndDecimalsTakeTheChosenScale(Db db) {
    DataType money = new DataType.Decimal(9, 3);
    SqlQuery query =
        db.query("select cast($1 as char(5)) as \"s\", cast(1.5 as decimal(4,1)) as \"d\"", "'; --")
            .withType("d", money);

    assertThat(Plain.rows(Streams.all(query.batches())))
        .containsExactly(List.of("'; --", new BigDecimal("1.500")));
  }

  @On
  void aLocalTimestampTakesAChosenZoneThatJavaLacks(Db db) {
    SqlQuery query =
        db.query(
                "select "
                    + (db.is("sqlite") ? "" : "timestamp")
                    + " '2026-07-01 12:00:00' as \"at\"")
            .withType("at", new DataType.Timestamp(TimeUnit.MICROSECOND, "EST"));

    assertThat(Plain.rows(Streams.all(query.batches())))
        .containsExactly(List.of(Instant.parse("2026-07-01T17:00:00Z")));
  }

  @On
  void anEmptyResultKeepsItsColumns(Db db) throws Exception {
    db.run("create table t (n bigint, s varchar(9))");

    RecordBatch empty = db.read("select * from t where n = $1 order by n; ", 1L);

    assertThat(empty.rowCount()).isZero();
    assertThat(empty.schema().fields())
        .map(Field::type)
        .containsExactly(DataType.INT64, DataType.UTF8);
  }

  @On
  void severalResultsAreNeverMerged(Db db) {
    assumeTrue(db.is("postgresql") != db.isReactive()); // the others refuse two statements

    StepVerifier.create(db.query("select 1 as \"a\"; select 2 as \"b\"").batches())
        .expectNextMatches(batch -> batch.rowCount() == 1)
        .expectErrorSatisfies(
            error -> Faults.assertFault(error, UNSUPPORTED, "more than one result"))
        .verify(Streams.PATIENCE);
  }

  @On("h2 duckdb postgresql")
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
}
