package io.arrowflux.r2dbc;

import io.arrowflux.schema.DataType;
import io.arrowflux.sql.internal.Declaration;
import io.arrowflux.sql.internal.Dialect;
import io.arrowflux.sql.internal.Query;
import io.arrowflux.sql.internal.ResultBatcher;
import io.arrowflux.sql.internal.ResultColumn;
import io.r2dbc.spi.Blob;
import io.r2dbc.spi.Clob;
import io.r2dbc.spi.ColumnMetadata;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plans how a result's columns are read, from what an R2DBC driver says of them. */
final class R2dbcColumns {
  private R2dbcColumns() {}

  static ResultBatcher<Row> batcher(Query query, Dialect dialect, RowMetadata metadata) {
    List<? extends ColumnMetadata> columns = metadata.getColumnMetadatas();
    List<ResultColumn> plan =
        query.plan(dialect, columns.stream().map(R2dbcColumns::declaration).toList());
    return new ResultBatcher<>(
        query,
        plan,
        index -> {
          Class<?> asked = classFor(plan.get(index).source(), columns.get(index).getJavaType());
          return (row, to) -> to.append(row.get(index, asked));
        });
  }

  /** The driver's own choice, unless that is a stream or a class that only the driver has. */
  private static Class<?> classFor(DataType source, @Nullable Class<?> preferred) {
    if (preferred == Blob.class) {
      return ByteBuffer.class;
    }
    boolean foreign =
        preferred == null || preferred == Clob.class || preferred.getSimpleName().equals("Json");
    return foreign && source instanceof DataType.Utf8 ? String.class : Object.class;
  }

  private static Declaration declaration(ColumnMetadata column) {
    return new Declaration(
        column.getName(),
        column.getType().getName(),
        standardName(column.getJavaType()),
        Objects.requireNonNullElse(column.getPrecision(), 0),
        Objects.requireNonNullElse(column.getScale(), 0));
  }

  private static String standardName(@Nullable Class<?> type) {
    return switch (type == null ? "" : type.getSimpleName()) {
      case "Boolean" -> "boolean";
      case "Byte" -> "tinyint";
      case "Short" -> "smallint";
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
      case "OffsetTime" -> "timetz";
      case "LocalDateTime" -> "timestamp";
      case "Instant", "OffsetDateTime", "ZonedDateTime" -> "timestamptz";
      case "String[]" -> "array";
      default -> "other";
    };
  }
}
