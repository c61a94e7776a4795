package io.arrowflux.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arrowflux.column.Column;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Streams;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.util.DateTimeUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each value goes into a table twice: typed as a literal, and through an insert of ours. The
 * server's own text of the two must be equal, and we must read the literal as that value.
 */
@Timeout(300)
class DifferentialTest {
  private static final TimeZone ORIGINAL_ZONE = TimeZone.getDefault();

  static Stream<Arguments> zonesAndDrivers() {
    return Stream.of("UTC", "America/New_York", "Pacific/Apia")
        .flatMap(
            zone -> {
              TimeZone.setDefault(TimeZone.getTimeZone(zone));
              DateTimeUtils.resetCalendar(); // H2 remembers the zone
              return Db.all().map(db -> Arguments.of(zone, db));
            });
  }

  @AfterAll
  static void moveBack() {
    TimeZone.setDefault(ORIGINAL_ZONE);
    DateTimeUtils.resetCalendar();
  }

  @ParameterizedTest
  @MethodSource("zonesAndDrivers")
  void everyTypeIsWrittenAndReadExactly(String zone, Db db) {
    assertThat(TimeZone.getDefault().getID()).isEqualTo(zone);
    List<String> faults = new ArrayList<>();
    int tables = 0;
    for (TypeCase each : TypeCase.all(new Random(Long.getLong("seed", 23)))) {
      try {
        if (db.is(each.products())) {
          check(db, each, "t" + tables++);
        }
      } catch (AssertionError | RuntimeException | SQLException e) {
        faults.add(each.sql() + ": " + e);
      }
    }
    assertThat(faults).isEmpty();
  }

  private static void check(Db db, TypeCase each, String table) throws SQLException {
    db.run("create table %s (way integer, id integer, v %s)".formatted(table, each.sql()));
    List<Object> values = new ArrayList<>(each.values());
    values.add(null);
    for (int id = 0; id < values.size(); id++) {
      db.run(
          "insert into %s values (0, %d, %s)"
              .formatted(table, id, each.literal(db, values.get(id))));
    }
    List<Object> naturals = new ArrayList<>(each.naturals());
    naturals.add(null);
    Column column = Column.of(each.type(), naturals.toArray());
    List<String> typed =
        db.texts("select %s from %s order by id".formatted(each.serversText(db), table));

    // All columns take a database's bulk way, and fewer take statements. PostgreSQL's do with an
    // array.
    RecordBatch batch =
        RecordBatch.of(
            Schema.of(Field.nullable("id", DataType.INT32), each.field()),
            Column.ofInts(IntStream.range(0, values.size()).toArray()),
            column);
    db.insert(
        table,
        batch.withColumn(
            Field.nullable("way", DataType.INT8),
            Column.of(DataType.INT8, Collections.nCopies(values.size(), 1).toArray())));
    if (db.is("postgresql")) {
      db.run("create view %s_view as select * from %s".formatted(table, table));
    }
    db.insert(db.is("postgresql") ? table + "_view" : table, batch);
    for (String way : List.of("way = 1", "way is null")) {
      assertSame(
          way,
          db.texts(
              "select %s from %s where %s order by id".formatted(each.serversText(db), table, way)),
          typed);
    }

    SqlQuery query = db.query("select v from %s where way = 0 order by id".formatted(table));
    if (db.isReactive() && each.sql().equals("float")) {
      assertThatThrownBy(query.batches()::blockLast).hasMessageContaining("six digits");
      return;
    }
    Column read = RecordBatch.concat(Streams.all(query.batches())).column(0);
    // Some R2DBC drivers tell a decimal's digits loosely, or not at all.
    boolean loose =
        db.isReactive()
            && each.type() instanceof DataType.Decimal
            && read.type() instanceof DataType.Decimal;
    assertThat(loose ? each.type() : read.type()).isEqualTo(each.type());
    assertSame("read", Plain.values(read.cast(each.type())), Plain.values(column));
  }

  private static void assertSame(String what, List<?> actual, List<?> expected) {
    assertThat(actual).as(what).hasSameSizeAs(expected);
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i)).as(what).isEqualTo(expected.get(i));
    }
  }
}
