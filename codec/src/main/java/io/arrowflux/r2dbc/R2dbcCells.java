package io.arrowflux.r2dbc;

import io.arrowflux.sql.dialect.Declaration;
import io.arrowflux.sql.dialect.Dialect;
import io.arrowflux.sql.dialect.Getter;
import io.arrowflux.sql.dialect.MySql;
import io.arrowflux.sql.dialect.PostgreSql;
import io.arrowflux.sql.dialect.Reading;
import io.arrowflux.sql.dialect.SqlText;
import io.arrowflux.sql.dialect.Standard;
import io.arrowflux.sql.session.Query;
import io.arrowflux.sql.session.ResultBatcher;
import io.arrowflux.sql.session.Vendor;
import io.arrowflux.value.Misfit;
import io.r2dbc.spi.Blob;
import io.r2dbc.spi.Clob;
import io.r2dbc.spi.ColumnMetadata;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.lang.reflect.AccessibleObject;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks an R2DBC driver for what a dialect has chosen. */
final class R2dbcCells {
  /**
   * The private fields of a driver's row class. r2dbc-mysql returns a zero date as null, and does
   * not say whether a row came as text. Both facts can be read from these fields.
   */
  private static final ClassValue<Map<String, java.lang.reflect.Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, java.lang.reflect.Field> computeValue(Class<?> row) {
          return Stream.of(row.getDeclaredFields())
              .filter(AccessibleObject::trySetAccessible)
              .collect(Collectors.toMap(java.lang.reflect.Field::getName, field -> field));
        }
      };

  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^(null)?$|[{},\"\\\\\\s]");

  private R2dbcCells() {}

  static ResultBatcher<Row> batcher(Query query, Dialect dialect, RowMetadata metadata) {
    List<? extends ColumnMetadata> columns = metadata.getColumnMetadatas();
    List<Reading> plan =
        query.plan(dialect, columns.stream().map(column -> declaration(dialect, column)).toList());
    return new ResultBatcher<>(
        query,
        plan,
        index ->
            dialect instanceof PostgreSql
                    && columns
                        .get(index)
                        .getType()
                        .getName()
                        .matches("(TEXT|NAME|(VAR|BP)?CHAR)_ARRAY")
                ? (row, to) ->
                    to.append(
                        Optional.ofNullable(row.get(index)).map(R2dbcCells::arrayText).orElse(null))
                : cell(dialect, plan.get(index).getter(), columns.get(index).getJavaType(), index));
  }

  private static ResultBatcher.Cell<Row> cell(
      Dialect dialect, Getter getter, @Nullable Class<?> preferred, int index) {
    if (getter == Getter.LONG && dialect instanceof MySql) {
      // The driver would return a tinyint(1) as a Boolean, and returns a bit(1) only as bytes.
      return preferred == ByteBuffer.class
          ? (row, to) ->
              to.append(
                  Optional.ofNullable(row.get(index, byte[].class))
                      .map(BigInteger::new)
                      .orElse(null))
          : (row, to) -> to.append(row.get(index, Long.class));
    }
    return switch (getter) {
      case MYSQL_TIME ->
          (row, to) ->
              to.append(
                  Optional.ofNullable(row.get(index, Duration.class))
                      .map(SqlText::clock)
                      .orElse(null));
      case MYSQL_DATE ->
          (row, to) -> to.append(orZeroDate(row.get(index, LocalDate.class), row, index));
      case MYSQL_DATE_TIME ->
          (row, to) -> to.append(orZeroDate(row.get(index, LocalDateTime.class), row, index));
      case MYSQL_FLOAT ->
          (row, to) ->
              to.append(
                  isBinary(row) ? row.get(index, Float.class) : MySql.refuseFloat(row.get(index)));
      default -> {
        Class<?> asked = classFor(dialect, getter, preferred);
        yield (row, to) -> to.append(row.get(index, asked));
      }
    };
  }

  /**
   * The class to ask the driver for: its preferred one, unless that is a stream or a class that
   * only the driver has.
   */
  private static Class<?> classFor(Dialect dialect, Getter getter, @Nullable Class<?> preferred) {
    if (preferred == Blob.class) {
      return ByteBuffer.class;
    }
    boolean hasText =
        !(dialect instanceof Standard) || preferred == null || preferred == Clob.class;
    return getter == Getter.TEXT && hasText ? String.class : Object.class;
  }

  private static @Nullable Object orZeroDate(@Nullable Object date, Row row, int index)
      throws Exception {
    java.lang.reflect.Field fields = date == null ? FIELDS.get(row.getClass()).get("fields") : null;
    if (fields == null
        || !(fields.get(row) instanceof Object[] sent)
        || Vendor.call(sent[index], "isNull").equals(true)) {
      return date;
    } else if (isBinary(row)) {
      throw new Misfit("its month or day is zero");
    }
    Object bytes = Vendor.call(sent[index], "getBufferSlice");
    return Vendor.call(
        Vendor.method(bytes, "toString", Charset.class), bytes, StandardCharsets.US_ASCII);
  }

  private static boolean isBinary(Row row) throws IllegalAccessException {
    java.lang.reflect.Field binary = FIELDS.get(row.getClass()).get("binary");
    return binary != null
        ? binary.getBoolean(row)
        : row.getClass().getSimpleName().contains("Binary");
  }

  /** PostgreSQL's driver reports a type's size as its precision, so that precision is ignored. */
  private static Declaration declaration(Dialect dialect, ColumnMetadata column) {
    String name = column.getType().getName();
    boolean postgresql = dialect instanceof PostgreSql;
    return new Declaration(
        column.getName(),
        name,
        postgresql
            ? name.endsWith("_ARRAY") ? "array" : "other"
            : standardName(column.getJavaType()),
        postgresql ? 0 : Objects.requireNonNullElse(column.getPrecision(), 0),
        Objects.requireNonNullElse(column.getScale(), 0));
  }

  private static String standardName(@Nullable Class<?> type) {
    return switch (type == null ? "" : type.getSimpleName()) {
      case "Boolean" -> "boolean";
      case "Byte", "Short" -> "smallint";
      case "Integer" -> "integer";
      case "Long" -> "bigint";
      case "Float" -> "real";
      case "Double" -> "double";
      case "BigDecimal", "BigInteger" -> "numeric";
      case "String", "Clob" -> "varchar";
      case "ByteBuffer", "byte[]", "Blob" -> "binary";
      case "UUID" -> "uuid";
      case "LocalDate" -> "date";
      case "LocalTime" -> "time";
      case "OffsetTime" -> "time with time zone";
      case "LocalDateTime" -> "timestamp";
      case "Instant", "OffsetDateTime", "ZonedDateTime" -> "timestamp with time zone";
      default -> "other";
    };
  }

  /**
   * Formats an array as PostgreSQL writes it. Arrays of text are the only ones that the driver does
   * not return in that form.
   */
  private static String arrayText(@Nullable Object value) {
    if (value instanceof Object[] elements) {
      return Stream.of(elements)
          .map(R2dbcCells::arrayText)
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value == null) {
      return "NULL";
    }
    String text = value.toString();
    return NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : text;
  }
}
