package io.arrowflux.sql;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.schema.TimeUnit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An SQL type, the Arrow type that it is read as, and values at its edges and in between.
 *
 * @param products the databases that have it
 */
record TypeCase(String products, String sql, DataType type, List<Object> values) {
  private static final String ALL = "postgresql mysql mariadb sqlite duckdb h2 hsqldb derby";
  private static final String MYSQL = "mysql mariadb";
  private static final DataType LOCAL = new DataType.Timestamp(TimeUnit.MICROSECOND, "");
  private static final DataType ZONED = new DataType.Timestamp(TimeUnit.MICROSECOND, "UTC");
  private static final DataType TIME = new DataType.Time(TimeUnit.MICROSECOND);
  private static final DataType INTERVAL =
      new DataType.Interval(DataType.Interval.Unit.MONTH_DAY_NANO);

  /**
   * Clocks in the tests' zones skip or repeat these, or the old calendar has other days for them.
   */
  private static final List<LocalDateTime> AWKWARD =
      Stream.of(
              "2024-03-10T02:30:00.000001",
              "2024-11-03T01:30",
              "2024-11-03T05:30",
              "2024-11-03T06:30",
              "2011-12-30T12:00:00.05",
              "1970-01-01T00:00:01",
              "2038-01-19T03:14:07")
          .map(LocalDateTime::parse)
          .toList();

  private static final List<LocalDateTime> FAR =
      Stream.of(
              "1000-01-01T00:00:00.5",
              "1500-02-28T23:59:59.999999",
              "1883-11-18T12:01",
              "1969-12-31T23:59:59.999999",
              "9999-12-30T23:59:59.999999")
          .map(LocalDateTime::parse)
          .toList();

  static List<TypeCase> all(Random random) {
    Supplier<LocalDateTime> moment =
        () ->
            LocalDateTime.ofEpochSecond(
                1 + random.nextInt(Integer.MAX_VALUE - 1),
                random.nextInt(1_000_000) * 1_000,
                ZoneOffset.UTC);
    List<LocalDateTime> near =
        Stream.concat(AWKWARD.stream(), Stream.generate(moment).limit(8)).toList();
    List<LocalDateTime> moments = Stream.concat(near.stream(), FAR.stream()).toList();
    List<Object> dates = mapped(moments, LocalDateTime::toLocalDate);
    List<Object> texts =
        List.of(
            "", "007", " a", "NULL", "it's \"\u00e9\ud83d\ude00\" \\ ; -- ? $1", "a\nb\t{}[],=");
    List<Object> reals =
        with(
            () -> (float) random.nextGaussian() * 1e6f,
            0.1f,
            1234567f,
            16777215f,
            123456792f,
            -1e30f,
            1e-30f);
    List<Object> doubles =
        with(() -> random.nextGaussian() * 1e9, 0.1, 0.1 + 0.2, 0x1p62, -1e300, 1e-300);
    List<Object> bytes = List.of(new byte[] {0, -1, '\\', '\''}, new byte[0], new byte[] {'7'});
    return List.of(
        new TypeCase(ALL, "boolean", DataType.BOOL, List.of(true, false)),
        new TypeCase("duckdb h2", "tinyint", DataType.INT8, List.of(-128, 127)),
        new TypeCase(MYSQL + " hsqldb", "tinyint", DataType.INT16, List.of(-128, 127)),
        new TypeCase(except("sqlite"), "smallint", DataType.INT16, List.of(-32768, 0, 32767)),
        new TypeCase(
            except("sqlite"),
            "integer",
            DataType.INT32,
            with(random::nextInt, Integer.MIN_VALUE, Integer.MAX_VALUE)),
        new TypeCase(
            ALL,
            "bigint",
            DataType.INT64,
            with(random::nextLong, Long.MIN_VALUE + 1, Long.MAX_VALUE)),
        new TypeCase(MYSQL, "int unsigned", DataType.UINT32, List.of(0L, 4294967295L)),
        new TypeCase(
            MYSQL,
            "bigint unsigned",
            DataType.UINT64,
            List.of(new BigInteger("18446744073709551615"))),
        new TypeCase(
            "duckdb", "ubigint", DataType.UINT64, List.of(new BigInteger("18446744073709551615"))),
        new TypeCase(
            "duckdb",
            "hugeint",
            new DataType.Decimal(38, 0),
            List.of(new BigDecimal("-" + "9".repeat(38)))),
        new TypeCase(MYSQL, "year", DataType.INT16, List.of(1901, 2155)),
        new TypeCase("postgresql duckdb h2 derby", "real", DataType.FLOAT32, reals),
        new TypeCase(MYSQL, "float", DataType.FLOAT32, reals),
        new TypeCase(except("sqlite"), "double precision", DataType.FLOAT64, doubles),
        new TypeCase("sqlite", "real", DataType.FLOAT64, doubles.subList(0, 3)),
        new TypeCase(
            "postgresql duckdb h2",
            "double precision",
            DataType.FLOAT64,
            List.of(Double.NaN, Double.NEGATIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE)),
        new TypeCase(
            ALL,
            "decimal(12,2)",
            new DataType.Decimal(12, 2),
            with(
                () -> BigDecimal.valueOf(random.nextInt(), 2),
                new BigDecimal("0.00"),
                new BigDecimal("-0.01"),
                new BigDecimal("9999999999.99"),
                new BigDecimal("10000.00"))),
        new TypeCase(
            except("sqlite derby"),
            "decimal(38,10)",
            new DataType.Decimal(38, 10),
            with(
                () -> new BigDecimal(new BigInteger(120, random), 10),
                new BigDecimal("-9999999999999999999999999999.9999999999"),
                new BigDecimal("0.0000000001"))),
        new TypeCase(
            "postgresql h2 " + MYSQL,
            "decimal(60,5)",
            new DataType.Decimal(60, 5, 256),
            List.of(new BigDecimal("9".repeat(55) + ".12345"))),
        new TypeCase(ALL, "varchar(40)", DataType.UTF8, texts),
        new TypeCase("h2 hsqldb derby", "clob", DataType.UTF8, texts.subList(1, 4)),
        new TypeCase("postgresql", "bytea", DataType.BINARY, bytes),
        new TypeCase(MYSQL + " sqlite duckdb h2", "blob", DataType.BINARY, bytes),
        new TypeCase("h2 hsqldb", "varbinary(9)", DataType.BINARY, bytes),
        new TypeCase(except("sqlite"), "date", DataType.DATE32, dates),
        new TypeCase(
            "postgresql duckdb h2 " + MYSQL,
            "date",
            DataType.DATE32,
            List.of(LocalDate.of(1582, 10, 10))),
        new TypeCase(
            "postgresql duckdb",
            "date",
            DataType.DATE32,
            List.of(LocalDate.of(-43, 3, 15), LocalDate.of(12_345, 1, 1))),
        new TypeCase(
            "postgresql h2 hsqldb " + MYSQL,
            "time(6)",
            TIME,
            mapped(moments, LocalDateTime::toLocalTime)),
        new TypeCase("duckdb", "time", TIME, mapped(moments, LocalDateTime::toLocalTime)),
        new TypeCase("derby", "time", TIME, List.of(LocalTime.MIDNIGHT, LocalTime.of(2, 30, 59))),
        new TypeCase("postgresql duckdb h2 hsqldb", "timestamp(6)", LOCAL, List.copyOf(moments)),
        new TypeCase(MYSQL, "datetime(6)", LOCAL, List.copyOf(moments)),
        new TypeCase(
            "h2",
            "timestamp(9)",
            new DataType.Timestamp(TimeUnit.NANOSECOND, ""),
            mapped(near, time -> time.plusNanos(1))),
        new TypeCase(
            "duckdb",
            "timestamp_ns",
            new DataType.Timestamp(TimeUnit.NANOSECOND, ""),
            mapped(near, time -> time.plusNanos(1))),
        new TypeCase(
            "duckdb",
            "timestamp_ms",
            new DataType.Timestamp(TimeUnit.MILLISECOND, ""),
            mapped(moments, time -> time.truncatedTo(ChronoUnit.MILLIS))),
        new TypeCase(
            "duckdb",
            "timestamp_s",
            new DataType.Timestamp(TimeUnit.SECOND, ""),
            mapped(moments, time -> time.withNano(0))),
        new TypeCase(
            "postgresql duckdb h2 hsqldb",
            "timestamp with time zone",
            ZONED,
            mapped(moments, time -> time.toInstant(ZoneOffset.UTC))),
        new TypeCase(
            MYSQL,
            "timestamp(6) null",
            ZONED,
            mapped(near, time -> time.toInstant(ZoneOffset.UTC))),
        new TypeCase(
            "postgresql duckdb",
            "interval",
            INTERVAL,
            List.of(
                new CalendarInterval(-14, 3, 14_706_000_007_000L),
                new CalendarInterval(0, 0, -1_000),
                new CalendarInterval(1, -1, 400_000_000_000_000L))),
        new TypeCase(
            "postgresql duckdb h2 hsqldb",
            "uuid",
            new DataType.FixedSizeBinary(16),
            List.of(new UUID(-1, 1), new UUID(random.nextLong(), random.nextLong()))),
        new TypeCase(
            "postgresql duckdb h2 " + MYSQL,
            "json",
            DataType.UTF8,
            List.of("[1]", "\"\u00e9\"", "null")),
        new TypeCase("postgresql", "jsonb", DataType.UTF8, List.of("{\"a\": [1]}")),
        new TypeCase("postgresql", "inet", DataType.UTF8, List.of("10.1.2.3", "10.1.2.0/24")),
        new TypeCase(
            "postgresql duckdb h2",
            "integer array",
            DataType.listOf(DataType.INT32),
            List.of(Arrays.asList(1, null))),
        new TypeCase(
            "postgresql duckdb h2",
            "varchar array",
            DataType.listOf(DataType.UTF8),
            List.of(texts)),
        new TypeCase(
            "postgresql duckdb h2",
            "real array",
            DataType.listOf(DataType.FLOAT32),
            List.of(reals)),
        new TypeCase(
            "postgresql duckdb h2", "date array", DataType.listOf(DataType.DATE32), List.of(dates)),
        new TypeCase(
            "postgresql duckdb h2", "timestamp array", DataType.listOf(LOCAL), List.of(moments)),
        new TypeCase(
            "postgresql duckdb h2",
            "timestamp with time zone array",
            DataType.listOf(ZONED),
            List.of(mapped(moments, time -> time.toInstant(ZoneOffset.UTC)))));
  }

  Field field() {
    return sql.equals("uuid") ? Extension.UUID.field("v") : Field.nullable("v", type);
  }

  /** What a builder takes for each value. */
  List<Object> naturals() {
    return mapped(
        values,
        value ->
            value instanceof UUID id
                ? HexFormat.of().parseHex(id.toString().replace("-", ""))
                : value);
  }

  /** A value as one would type it into the database's own client. */
  String literal(Db db, Object value) {
    String plain = sql.replace(" array", "");
    if (value == null) {
      return "null";
    } else if (value instanceof List<?> elements) {
      return elements.stream()
          .map(each -> "cast(" + literal(db, each) + " as " + plain + ")")
          .collect(Collectors.joining(", ", "array[", "]"));
    } else if (value instanceof byte[] bytes) {
      String hex = HexFormat.of().formatHex(bytes);
      return db.is("postgresql")
          ? "'\\x" + hex + "'"
          : db.is("duckdb") ? "unhex('" + hex + "')" : "X'" + hex + "'";
    } else if (value instanceof Float || value instanceof Double) {
      double real = ((Number) value).doubleValue();
      return db.is("postgresql duckdb") || !Double.isFinite(real)
          ? "'" + value + "'"
          : String.format(Locale.ROOT, "%.17e", new BigDecimal(real));
    } else if (value instanceof Number || value instanceof Boolean) {
      return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }
    String text = value.toString();
    if (value instanceof LocalDate && db.is("derby")) {
      return "date(trim('" + text + "'))"; // a constant would pass through the JVM's zone
    } else if (value instanceof LocalDate day && day.getYear() < 1) {
      text = db.is("duckdb") ? "0044-03-15 (BC)" : "0044-03-15 BC";
    } else if (value instanceof LocalTime time) {
      text = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof Temporal && !(value instanceof LocalDate)) {
      LocalDateTime time =
          value instanceof Instant at
              ? LocalDateTime.ofInstant(at, ZoneOffset.UTC)
              : (LocalDateTime) value;
      text =
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ')
              + (value instanceof Instant && !db.is(MYSQL) ? "+00:00" : "");
    } else if (value instanceof CalendarInterval interval) {
      text =
          interval.months()
              + " months "
              + interval.days()
              + " days "
              + interval.nanos() / 1_000
              + " microseconds";
    }
    text =
        (value instanceof LocalDate
                ? text.replace("+", "")
                : db.is(MYSQL) ? text.replace("\\", "\\\\") : text)
            .replace("'", "''");
    return (db.is("h2") && sql.equals("json") ? "json '" : "'") + text + "'";
  }

  /** The expression for the server's whole text of the column v. */
  String serversText(Db db) {
    if (type instanceof DataType.Binary && db.is("h2 hsqldb")) {
      return "rawtohex(v)";
    } else if (db.is(MYSQL)) {
      return type instanceof DataType.Binary
          ? "hex(v)"
          : "cast(" + (sql.equals("float") ? "cast(v as double)" : "v") + " as char)";
    } else if (db.is("derby")) {
      return type instanceof DataType.FloatingPoint
          ? "v"
          : "cast(v as " + (type.equals(DataType.UTF8) ? "varchar" : "char") + "(99))";
    }
    return db.is("sqlite") ? "quote(v)" : "cast(v as varchar(9999))";
  }

  private static String except(String products) {
    return Stream.of(ALL.split(" "))
        .filter(each -> !products.contains(each))
        .collect(Collectors.joining(" "));
  }

  private static List<Object> with(Supplier<Object> more, Object... edges) {
    return Stream.concat(Stream.of(edges), Stream.generate(more).limit(8)).toList();
  }

  private static <T> List<Object> mapped(List<T> values, Function<T, Object> change) {
    return values.stream().map(change).toList();
  }
}
