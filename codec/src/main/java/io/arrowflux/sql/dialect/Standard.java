package io.arrowflux.sql.dialect;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.error.ArrowException;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Counts;
import io.arrowflux.value.Misfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Any other database, using standard SQL's names for types. Types with other names are refused. */
public class Standard extends Dialect {
  /** Before this year, the java.sql date classes use the Julian calendar, so only text is safe. */
  public static final int FIRST_GREGORIAN_YEAR = 1583;

  Standard() {}

  /** The type of a column as a driver tells it. */
  public static SqlType standardTypeOf(Declaration column) {
    SqlType own = SqlType.parse(column);
    if (own.is("uuid|json|interval.*")
        || (own.is("array") && column.standardName().equals("array"))) {
      return own;
    } else if (own.is(".* unsigned")) {
      return SqlType.of("numeric", 20, 0);
    }
    return SqlType.of(
        own.is("datetimeoffset") ? "timestamp with time zone" : column.standardName(),
        column.precision(),
        column.scale());
  }

  /** The type of a column as the information schema names it. */
  public static SqlType catalogType(String name, int precision, int scale) {
    String standard =
        name.toLowerCase(Locale.ROOT)
            .replaceFirst("^n?(var)?char.*|^n?text$", "varchar")
            .replaceFirst("^int$", "integer")
            .replaceFirst("^bit$", "boolean")
            .replaceFirst("^varbinary$", "binary")
            .replaceFirst("^datetime2$", "timestamp")
            .replaceFirst("^datetimeoffset$", "timestamp with time zone");
    return SqlType.of(standard, precision, scale);
  }

  @Override
  SqlType typeOf(Declaration column) {
    return standardTypeOf(column);
  }

  @Override
  @Nullable DataType scalar(SqlType type) {
    return switch (type.name()) {
      case "null" -> DataType.NULL;
      case "boolean" -> DataType.BOOL;
      case "tinyint", "smallint" -> DataType.INT16; // SQL Server's tinyint has no sign
      case "integer" -> DataType.INT32;
      case "bigint" -> DataType.INT64;
      case "real" -> DataType.FLOAT32;
      case "double", "double precision" -> DataType.FLOAT64;
      case "float" ->
          type.precision() > 0 && type.precision() <= 24 ? DataType.FLOAT32 : DataType.FLOAT64;
      case "numeric", "decimal" -> decimalOf(type);
      case "date" -> DataType.DATE32;
      case "time" -> new DataType.Time(unitOf(type));
      case "timestamp" -> new DataType.Timestamp(unitOf(type), "");
      case "timestamp with time zone" -> new DataType.Timestamp(unitOf(type), "UTC");
      case "binary" -> DataType.BINARY;
      case "varchar", "time with time zone" -> DataType.UTF8;
      default -> null;
    };
  }

  @Override
  Getter getter(SqlType type, DataType natural) {
    return Counts.isCounted(natural)
        ? Getter.UNTRUSTED_TIME
        : type.is("uuid") ? Getter.TEXT : super.getter(type, natural);
  }

  @Override
  public @Nullable Field stored(Field source, SqlType type) {
    return type.is("time with time zone") ? null : super.stored(source, type);
  }

  @Override
  public Object parameter(SqlType type, Field field, Object value) {
    if (value instanceof Instant instant) {
      OffsetDateTime moment = instant.atOffset(ZoneOffset.UTC);
      return moment.getYear() < FIRST_GREGORIAN_YEAR ? SqlText.of(value) + "+00:00" : moment;
    } else if (value instanceof Temporal time
        && time.isSupported(ChronoField.YEAR)
        && time.get(ChronoField.YEAR) < FIRST_GREGORIAN_YEAR) {
      return SqlText.of(value);
    } else if (value instanceof BigInteger integer) {
      return new BigDecimal(integer);
    } else if (value instanceof CalendarInterval interval) {
      return amountOf(interval, type.is(".*(year|month)"));
    } else if (value instanceof List || value instanceof Map) {
      throw new Misfit("this database takes a nested value only as JSON or text");
    }
    return value instanceof byte[] bytes && type.is("uuid")
        ? Fields.uuidOf(bytes).toString()
        : value;
  }

  @Override
  public Flux<TableColumn> columns(Console console, @Nullable String schema, String table) {
    return console.describe(schema, table);
  }

  @Override
  public @Nullable String declaration(Field field, boolean inKey) {
    String type = Fields.standardType(field);
    return switch (type) {
      case "text" -> inKey ? "varchar(255)" : "varchar(4000)";
      case "json" -> "clob";
      case "uuid" -> "char(36)";
      case "interval" -> null;
      default -> type;
    };
  }

  @Override
  public String upsert(String table, List<String> columns, List<String> key, String rows) {
    throw ArrowException.Kind.UNSUPPORTED.because(
        "no upsert is known for this database; insert into another table, and merge that");
  }

  @Override
  public String folded(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name.toUpperCase(Locale.ROOT) : name;
  }

  @Override
  public boolean canUndoCreate() {
    return false;
  }

  @Override
  public int valuesPerStatement() {
    return 1;
  }

  /** The standard has intervals of months and intervals of time, and no mixture. */
  private static Object amountOf(CalendarInterval interval, boolean ofMonths) {
    if (ofMonths ? interval.days() != 0 || interval.nanos() != 0 : interval.months() != 0) {
      throw new Misfit("the column holds either months or days and time");
    }
    return ofMonths
        ? Period.ofMonths(interval.months())
        : Duration.ofDays(interval.days()).plusNanos(interval.nanos());
  }
}
