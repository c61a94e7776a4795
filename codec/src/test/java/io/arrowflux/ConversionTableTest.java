package io.arrowflux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.arrowflux.column.Column;
import io.arrowflux.column.ColumnBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.error.ArrowException;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.rows.ArrowField;
import io.arrowflux.rows.Rows;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.sql.InsertOptions;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;

/** A value comes out the same, or is refused, by whichever way it goes into a column. */
class ConversionTableTest {
  private static final Object REFUSED = "refused";
  private static final DataType CENTS = new DataType.Decimal(10, 2);
  private static final DataType MILLIS = new DataType.Timestamp(TimeUnit.MILLISECOND, "");
  private static final DataType NANOS = new DataType.Timestamp(TimeUnit.NANOSECOND, "");
  private static final LocalDateTime TEN = LocalDateTime.of(2024, 1, 1, 10, 0);

  record AsInt(int v) {}

  record AsLong(long v) {}

  record AsFloat(float v) {}

  record AsDouble(double v) {}

  record AsCents(@ArrowField(precision = 10, scale = 2) BigDecimal v) {}

  record AsDate(LocalDate v) {}

  record AsMillis(@ArrowField(unit = TimeUnit.MILLISECOND) LocalDateTime v) {}

  record AsInstant(Instant v) {}

  /** One Arrow type, as SQL declares it and as a record holds it. */
  private enum Target {
    INT32("integer", AsInt.class),
    INT64("bigint", AsLong.class),
    FLOAT32("real", AsFloat.class),
    FLOAT64("double precision", AsDouble.class),
    DECIMAL("numeric(10,2)", AsCents.class),
    DATE("date", AsDate.class),
    LOCAL("timestamp(3)", AsMillis.class),
    INSTANT("timestamp(9) with time zone", AsInstant.class);

    final String sql;
    final Class<?> holder;

    Target(String sql, Class<?> holder) {
      this.sql = sql;
      this.holder = holder;
    }
  }

  static Stream<Arguments> table() {
    return Stream.of(
        arguments(DataType.FLOAT64, 0.1, Target.FLOAT32, 0.1f),
        arguments(DataType.FLOAT64, 0.123456789012, Target.FLOAT32, REFUSED),
        arguments(DataType.FLOAT64, 1e300, Target.FLOAT32, REFUSED),
        arguments(DataType.FLOAT64, 0x1p62, Target.INT64, 1L << 62),
        arguments(DataType.FLOAT64, 0x1p63, Target.INT64, REFUSED),
        arguments(DataType.FLOAT64, 1.5, Target.INT32, REFUSED),
        arguments(DataType.FLOAT64, Double.NaN, Target.INT32, REFUSED),
        arguments(DataType.FLOAT64, 0.1, Target.DECIMAL, new BigDecimal("0.10")),
        arguments(DataType.FLOAT64, 0.1 + 0.2, Target.DECIMAL, REFUSED),
        arguments(DataType.FLOAT32, 0.1f, Target.DECIMAL, new BigDecimal("0.10")),
        arguments(DataType.INT64, 1L << 53, Target.FLOAT64, 0x1p53),
        arguments(DataType.INT64, (1L << 53) + 1, Target.FLOAT64, REFUSED),
        arguments(DataType.INT64, 16_777_217L, Target.FLOAT32, REFUSED),
        arguments(DataType.INT64, 1L << 31, Target.INT32, REFUSED),
        arguments(DataType.INT64, 100_000_000L, Target.DECIMAL, REFUSED),
        arguments(CENTS, new BigDecimal("7.00"), Target.INT32, 7),
        arguments(CENTS, new BigDecimal("7.01"), Target.INT64, REFUSED),
        arguments(CENTS, new BigDecimal("0.10"), Target.FLOAT64, 0.1),
        arguments(DataType.UTF8, "2024-01-01 10:00:00", Target.LOCAL, TEN),
        arguments(
            DataType.UTF8,
            "2024-01-01T11:00:00+01:00",
            Target.INSTANT,
            TEN.toInstant(ZoneOffset.UTC)),
        arguments(DataType.UTF8, "2024-01-01T10:00:00Z", Target.LOCAL, REFUSED),
        arguments(DataType.UTF8, "2024-02-30", Target.DATE, REFUSED),
        arguments(NANOS, TEN.plusNanos(1_000_000), Target.LOCAL, TEN.plusNanos(1_000_000)),
        arguments(NANOS, TEN.plusNanos(1), Target.LOCAL, REFUSED),
        arguments(MILLIS, TEN.withHour(0), Target.DATE, TEN.toLocalDate()),
        arguments(MILLIS, TEN, Target.DATE, REFUSED),
        arguments(DataType.DATE32, TEN.toLocalDate(), Target.LOCAL, TEN.withHour(0)));
  }

  @ParameterizedTest
  @MethodSource("table")
  void everyWayInAgrees(DataType from, Object value, Target target, Object expected)
      throws SQLException {
    DataType to = Rows.of(target.holder).schema().field(0).type();
    RecordBatch batch =
        RecordBatch.of(Schema.of(Field.nullable("v", from)), Column.of(from, value));
    ArrowStream stream = ArrowStream.of(batch.schema(), Flux.just(batch));
    try (Connection sql = DriverManager.getConnection("jdbc:h2:mem:");
        Statement statement = sql.createStatement()) {
      statement.execute("create table target(v " + target.sql + ")");
      ArrowJdbc.insert(sql, "source", stream, InsertOptions.defaults().withCreate(true)).block();

      Map<String, Supplier<Column>> ways =
          Map.of(
              "cast", () -> batch.column(0).cast(to),
              "builder", () -> ColumnBuilder.of(to).append(value).build(),
              "record", () -> through(Rows.of(target.holder), batch),
              "query",
                  () ->
                      ArrowJdbc.query(sql, "select v from source")
                          .withType("v", to)
                          .batches()
                          .blockLast()
                          .column(0),
              "insert",
                  () ->
                      ArrowJdbc.insert(sql, "target", stream)
                          .thenMany(ArrowJdbc.query(sql, "select v from target").batches())
                          .blockLast()
                          .column(0));

      ways.forEach((way, convert) -> assertThat(outcome(convert)).as(way).isEqualTo(expected));
    }
  }

  private static <T> Column through(Rows<T> rows, RecordBatch batch) {
    return rows.toBatch(rows.fromBatch(batch)).column(0);
  }

  private static Object outcome(Supplier<Column> convert) {
    try {
      return convert.get().get(0);
    } catch (ArrowException e) {
      assertThat(e.kind()).isEqualTo(ArrowException.Kind.MISMATCH);
      return REFUSED;
    }
  }
}
