package io.arrowflux.sql.dialect;

import io.arrowflux.column.CalendarInterval;
import io.arrowflux.layout.LayoutKind;
import io.arrowflux.schema.DataType;
import io.arrowflux.schema.Extension;
import io.arrowflux.schema.Field;
import io.arrowflux.value.Floats;
import io.arrowflux.value.Kind;
import io.arrowflux.value.Misfit;
import io.arrowflux.value.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/**
 * SQLite. Any column may hold any integer, float, text or blob, so a result's types are inferred
 * from its values. A declared type only says how SQLite converts what is stored, which it calls
 * affinity.
 */
public final class Sqlite extends Dialect {
  private static final Pattern NUMERIC_TEXT =
      Pattern.compile("\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\s*");

  private enum Affinity {
    INTEGER,
    TEXT,
    NONE,
    REAL,
    NUMERIC;

    static Affinity of(SqlType type) {
      return type.is(".*int.*")
          ? INTEGER
          : type.is(".*(char|clob|text).*")
              ? TEXT
              : type.is("|any|.*blob.*") ? NONE : type.is(".*(real|floa|doub).*") ? REAL : NUMERIC;
    }
  }

  Sqlite() {}

  @Override
  public Reading reading(Declaration column, @Nullable DataType chosen) {
    String name = column.name();
    if (chosen != null) {
      return new Reading(
          Field.nullable(name, chosen),
          DataType.UTF8,
          Getter.OBJECT,
          Conversions.of(DataType.UTF8, chosen, null),
          null);
    }
    return Reading.inferred(
        Field.nullable(name, DataType.UTF8),
        Getter.OBJECT,
        (values, all) -> {
          DataType type = typeOf(SqlType.parse(column), values, all);
          UnaryOperator<Object> conversion = Conversions.of(type, type, null);
          return new Reading(
              Field.nullable(name, type),
              type,
              Getter.OBJECT,
              value -> conversion.apply(ofItsKind(value, type)),
              null);
        });
  }

  @Override
  @Nullable DataType scalar(SqlType type) {
    return Affinity.of(type) == Affinity.TEXT ? DataType.UTF8 : null;
  }

  @Override
  public Field stored(Field source, SqlType type) {
    DataType given = LayoutKind.decoded(source.type());
    Affinity affinity = Affinity.of(type);
    if (type.is("jsonb?") || !given.children().isEmpty()) {
      return Extension.JSON.field(source.name());
    } else if (Fields.is(Extension.UUID, source)
        || (affinity == Affinity.TEXT && Kind.of(given) == Kind.NUMBER)) {
      return Field.nullable(
          source.name(), affinity == Affinity.NONE ? DataType.BINARY : DataType.UTF8);
    } else if (Kind.of(given) == Kind.NUMBER
        && (affinity == Affinity.REAL || given instanceof DataType.FloatingPoint)) {
      return Field.nullable(source.name(), DataType.FLOAT64);
    }
    return Field.nullable(source.name(), given instanceof DataType.Int ? DataType.INT64 : given);
  }

  @Override
  public Object parameter(SqlType type, Field field, Object value) {
    if (value instanceof Double real && real.isNaN()) {
      throw new Misfit("SQLite would store it as null");
    } else if (value instanceof BigDecimal number) {
      boolean whole =
          number.stripTrailingZeros().scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE;
      return whole
          ? (Object) number.longValue()
          : (Object) Floats.toFloat(number, Double.SIZE, RoundingMode.UNNECESSARY);
    } else if (value instanceof String text) {
      Affinity affinity = Affinity.of(type);
      if (affinity != Affinity.TEXT
          && affinity != Affinity.NONE
          && NUMERIC_TEXT.matcher(text).matches()
          && !text.matches("0|-?[1-9]\\d{0,14}")) {
        throw new Misfit("SQLite would turn it into a number");
      }
      return text;
    } else if (value instanceof Temporal) {
      return SqlText.of(value) + (value instanceof Instant ? "Z" : "");
    }
    return value instanceof Duration || value instanceof CalendarInterval
        ? value.toString()
        : value;
  }

  /** Formats timestamps as an insert writes them, because SQLite compares them as text. */
  @Override
  public Object queryParameter(Object value) {
    return value instanceof Instant || value instanceof LocalDateTime
        ? SqlText.of(value) + (value instanceof Instant ? "Z" : "")
        : value;
  }

  @Override
  public Flux<TableColumn> columns(Console console, @Nullable String schema, String table) {
    List<String> path = schema == null ? List.of(table) : List.of(schema, table);
    return (schema == null
            ? console.ask("SELECT name, type FROM pragma_table_info(?)", table)
            : console.ask("SELECT name, type FROM pragma_table_info(?, ?)", table, schema))
        // SQLite enforces no declared length or digits.
        .map(
            line ->
                new TableColumn(
                    path,
                    line.get(0),
                    SqlType.of(SqlType.parse(line.get(1)).name(), 0, SqlType.NONE),
                    false));
  }

  /**
   * SQLite stores a decimal as a float, which keeps 15 digits. So a wider decimal is declared as
   * text.
   */
  @Override
  public String declaration(Field field, boolean inKey) {
    String type = Fields.standardType(field);
    boolean wide = type.startsWith("decimal") && SqlType.parse(type).precision() > 15;
    return wide || type.matches("json|uuid|interval")
        ? "text"
        : type.equals("integer") ? "int" : type;
  }

  private static DataType typeOf(SqlType declared, List<Object> values, boolean all) {
    Affinity affinity = Affinity.of(declared);
    if (values.stream().anyMatch(byte[].class::isInstance)
        || (values.isEmpty() && declared.is(".*blob.*"))) {
      return DataType.BINARY;
    } else if (affinity == Affinity.TEXT
        || values.stream().anyMatch(String.class::isInstance)
        || (values.isEmpty() && declared.is("(date|time|json|uuid).*"))) {
      return DataType.UTF8;
    }
    List<Number> numbers = values.stream().map(Number.class::cast).toList();
    boolean integers = numbers.stream().allMatch(Numbers::isLong);
    if (declared.is("bool(ean)?")
        && integers
        && numbers.stream().allMatch(number -> number.longValue() >>> 1 == 0)) {
      return DataType.BOOL;
    } else if (declared.is("numeric|decimal")) {
      return decimal(declared, numbers, all);
    } else if (integers
        && affinity != Affinity.REAL
        && (affinity == Affinity.INTEGER || !numbers.isEmpty())) {
      return DataType.INT64;
    }
    return OpenNumbers.areReals(numbers) ? DataType.FLOAT64 : OpenNumbers.typeOf(numbers, all);
  }

  /**
   * The declared decimal type if the values fit it, and otherwise a type inferred from the values.
   */
  private static DataType decimal(SqlType declared, List<Number> numbers, boolean all) {
    try {
      if (declared.precision() > 0
          && decimalOf(declared) instanceof DataType.Decimal type
          && !type.equals(ANY_NUMBER)) {
        numbers.forEach(number -> Numbers.toDecimal(number, type, RoundingMode.UNNECESSARY));
        return type;
      }
    } catch (Misfit beyond) {
      // SQLite does not enforce declared digits, so infer the type below.
    }
    return OpenNumbers.typeOf(numbers, all);
  }

  /**
   * Refuses a value of another kind than its column. For example, the text '007' in a column of
   * numbers must not be read as 7.
   */
  private static Object ofItsKind(Object value, DataType type) {
    boolean fits =
        value instanceof byte[]
            ? type.equals(DataType.BINARY)
            : type.equals(DataType.UTF8)
                || (value instanceof Number && !type.equals(DataType.BINARY));
    if (!fits) {
      throw new Misfit("the column holds values of several kinds");
    }
    return value;
  }
}
