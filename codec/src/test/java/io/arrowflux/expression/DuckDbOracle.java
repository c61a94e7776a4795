package io.arrowflux.expression;

import io.arrowflux.ArrowStream;
import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.jdbc.ArrowJdbc;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.Schema;
import io.arrowflux.schema.TimeUnit;
import io.arrowflux.sql.InsertOptions;
import io.arrowflux.testing.Plain;
import io.arrowflux.testing.Sample;
import io.arrowflux.testing.Streams;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;

/** Random rows, in DuckDB as the table t and here in random layouts, slices and batches. */
public final class DuckDbOracle implements AutoCloseable {
  public static final String ZONE = "America/New_York";

  private static final Schema SCHEMA =
      Schema.of(
          Field.required("id", DataType.INT64),
          Field.nullable("i", DataType.INT32),
          Field.nullable("j", DataType.INT64),
          Field.nullable("x", DataType.FLOAT64),
          Field.nullable("y", DataType.FLOAT64),
          Field.nullable("d", new DataType.Decimal(9, 2)),
          Field.nullable("s", DataType.UTF8),
          Field.nullable("b", DataType.BOOL),
          Field.nullable("ts", new DataType.Timestamp(TimeUnit.MICROSECOND, ZONE)),
          Field.nullable("local", new DataType.Timestamp(TimeUnit.MICROSECOND, "")));

  static final List<Double> REALS =
      List.of(
          0.0,
          -0.0,
          1.0,
          -2.5,
          0.125,
          7.0,
          1e9,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);
  static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "ab",
          "abc",
          "Ab",
          "ba",
          "é",
          "a%",
          "😀b",
          "\uffff",
          "a rather long text, of more than 16 bytes");

  /** Each a little before a change of daylight saving, or the start of 1970. */
  static final List<Instant> TIMES =
      Stream.of(
              "2024-03-10T05:30:00Z",
              "2024-11-03T04:30:00Z",
              "1969-12-31T22:00:00Z",
              "1965-10-31T04:30:00Z")
          .map(Instant::parse)
          .toList();

  private final Connection database;

  public DuckDbOracle() throws SQLException {
    database = DriverManager.getConnection("jdbc:duckdb:");
    run("set threads = 1");
    run("set TimeZone = '" + ZONE + "'");
  }

  /** The times rise, but for some disorder of less than an hour. */
  public static RecordBatch rows(Random random, int count) {
    BatchBuilder rows = RecordBatch.builder(SCHEMA);
    Instant time = Sample.pick(random, TIMES);
    int mostStep = random.nextBoolean() ? 300 : 20_000;
    for (int row = 0; row < count; row++) {
      time = time.plusSeconds(random.nextInt(mostStep));
      Instant shaken = time.minusMillis(random.nextInt(3_000_000));
      Object[] values = {
        row,
        random.nextInt(-4, 5),
        random.nextInt(3) == 0 ? random.nextLong(-2_000, 2_000) : random.nextInt(3),
        Sample.pick(random, REALS),
        random.nextInt(-40, 40) / 4.0,
        BigDecimal.valueOf(random.nextInt(-300, 300), 2),
        Sample.pick(random, TEXTS),
        random.nextBoolean(),
        shaken,
        LocalDateTime.ofInstant(shaken, ZoneOffset.UTC)
      };
      for (int column = 1; column < values.length; column++) {
        values[column] = random.nextInt(7) == 0 ? null : values[column];
      }
      rows.addRow(values);
    }
    return rows.build();
  }

  public void load(String table, RecordBatch rows) throws SQLException {
    run("drop table if exists " + table);
    ArrowJdbc.insert(
            database,
            table,
            ArrowStream.of(rows.schema(), Flux.just(rows)),
            InsertOptions.defaults().withCreate(true))
        .block();
  }

  public List<List<Object>> query(String sql) {
    return comparable(ArrowJdbc.query(database, sql).batches());
  }

  public static ArrowStream disguised(Random random, RecordBatch rows) {
    Schema other =
        Schema.of(
            rows.schema().fields().stream()
                .map(
                    field ->
                        field.nullable() ? field.withType(relayout(random, field.type())) : field)
                .toList());
    RecordBatch whole = rows.conformTo(other);
    List<RecordBatch> batches = new ArrayList<>();
    int most = Sample.pick(random, List.of(2, 20, 500));
    for (int from = 0, count; from < rows.rowCount(); from += count) {
      count = Math.min(random.nextInt(most), rows.rowCount() - from);
      batches.add(
          random.nextBoolean()
              ? whole.slice(from, count)
              : rows.slice(from, count).conformTo(other));
    }
    return ArrowStream.of(other, Flux.fromIterable(batches));
  }

  /** Rows in which numbers of any type are equal if their first twelve digits are. */
  public static List<List<Object>> comparable(Flux<RecordBatch> batches) {
    return Plain.rows(Streams.all(batches)).stream()
        .map(row -> row.stream().map(DuckDbOracle::comparable).toList())
        .toList();
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }

  private static Object comparable(Object value) {
    if (!(value instanceof Number number) || !Double.isFinite(number.doubleValue())) {
      return value;
    }
    var digits = new BigDecimal(number.toString());
    return (value instanceof Double ? digits.round(new MathContext(12)) : digits)
        .stripTrailingZeros();
  }

  private static DataType relayout(Random random, DataType type) {
    DataType plain =
        type instanceof DataType.Utf8
            ? new DataType.Utf8(Sample.pick(random, List.of(DataType.Storage.values())))
            : type instanceof DataType.Timestamp at
                ? new DataType.Timestamp(
                    Sample.pick(random, List.of(TimeUnit.MILLISECOND, TimeUnit.NANOSECOND)),
                    at.timezone())
                : type instanceof DataType.Int
                    ? Sample.pick(random, List.of(DataType.INT16, type))
                    : type instanceof DataType.Decimal
                        ? new DataType.Decimal(9, 2, Sample.pick(random, List.of(32, 64, 128, 256)))
                        : type;
    return Sample.pick(
        random,
        List.of(
            plain,
            plain,
            DataType.dictionaryOf(DataType.INT16, plain),
            DataType.runsOf(DataType.INT32, plain)));
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }
}
